// Stands in for @std/jsonc.
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

export type JsonValue = { [key: string]: JsonValue | undefined } | JsonValue[] | Primitive;
type Primitive = string | number | boolean | null;

export function parse(text: string): JsonValue {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  // Through a tree and a clone, `__proto__` stays a key and each object is a plain one.
  if (tree && errors.length === 0) return structuredClone(getNodeValue(tree));
  const [{ error, offset }] = errors;
  throw new SyntaxError(`Cannot parse JSONC: ${printParseErrorCode(error)} at position ${offset}`);
}
