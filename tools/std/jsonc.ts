// Stands in for @std/jsonc. Every hook call loads it, and a full parser would cost 4 ms.
import strip from "npm:strip-json-comments@5.1.0";

export type JsonValue = { [key: string]: JsonValue | undefined } | JsonValue[] | Primitive;
type Primitive = string | number | boolean | null;

export function parse(text: string): JsonValue {
  const json = strip(text, { trailingCommas: true });
  // A comma that follows no value is blanked too, but is not a trailing one.
  for (const { 0: empty, index } of json.matchAll(/\[\s+\]|\{\s+\}/g)) {
    if (strip(text.slice(index, index + empty.length)).includes(",")) {
      throw new SyntaxError(`Cannot parse JSONC: stray comma after position ${index}`);
    }
  }
  return JSON.parse(json);
}
