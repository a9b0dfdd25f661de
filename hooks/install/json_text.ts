// Edits JSON as text, so that every byte around an edit stays and a removal undoes an addition.
// The parser's own `modify` cannot promise that: it lays out again the lines that it touches.
import { createScanner, type Node, type ParseError, parseTree } from "jsonc-parser";

/** The keys and list positions that lead to a value. */
export type JsonPath = (string | number)[];

/** As the last step of a path: a new item of that list. */
export const LIST_END = -1;

/** Parses a JSON object, allowing comments and trailing commas. */
export function parseObject(text: string): Node {
  const errors: ParseError[] = [];
  // A space keeps the offsets true where the parser would reject a byte order mark.
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, { allowTrailingComma: true });
  if (errors.length > 0) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new SyntaxError(`it is not valid JSON at line ${line}`);
  }
  if (root?.type !== "object") throw new SyntaxError("it is not a JSON object");
  return root;
}

/** Sets the value at a path, making the objects and lists that lead to it. */
export function setValue(text: string, path: JsonPath, value: unknown): string {
  let node = parseObject(text);
  for (const [depth, step] of path.entries()) {
    const expected = typeof step === "number" ? "array" : "object";
    if (node.type !== expected) {
      throw new TypeError(`"${path.slice(0, depth).join(".")}" is not an ${expected}`);
    }
    const child = childOf(node, step);
    if (child === undefined) {
      const nested = path.slice(depth + 1).reduceRight(
        (inner, key) => typeof key === "number" ? [inner] : { [key]: inner },
        value,
      );
      return append(text, node, step, nested);
    }
    node = child;
  }
  const written = render(text, value, spansLines(text, node) ? indentAt(text, node) : undefined);
  return splice(text, node.offset, endOf(node), written);
}

/** Removes the value at a path, and each object or list that this leaves blank. */
export function removeValue(text: string, path: JsonPath): string {
  const value = path.reduce((node, step) => childOf(node, step)!, parseObject(text));
  const item = value.parent!.type === "property" ? value.parent! : value;
  const container = item.parent!;
  const previous = container.children![container.children!.indexOf(item) - 1];
  const comma = commaAfter(text, item) ?? (previous && commaAfter(text, previous));
  // The comma is cut apart from the item, since a comment may lie between them.
  let edited = comma === undefined ? text : splice(text, comma, comma + 1, "");
  const start = comma !== undefined && comma < item.offset ? item.offset - 1 : item.offset;
  const [before, after] = [edited.slice(0, start), edited.slice(start + item.length)];
  // Joining the rest of the line to the one above could hide it in a `//` comment.
  const kept = before.trimEnd();
  const comments = kept.slice(previous ? endOf(previous) : container.offset);
  const mayHide = comments.includes("//", comments.lastIndexOf("\n")) &&
    !/^[ \t]*[\r\n]/.test(after);
  edited = (mayHide ? before : kept) + after;
  const inside = edited.slice(container.offset + 1, endOf(container) - text.length - 1);
  return inside.trim() === "" && path.length > 1 ? removeValue(edited, path.slice(0, -1)) : edited;
}

function append(text: string, container: Node, step: string | number, value: unknown): string {
  const last = container.children!.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const tall = last
    ? spansLines(text, container)
    : !container.parent || spansLines(text, container) || text.trim().includes("\n");
  const outer = indentAt(text, container);
  const indent = tall ? outer + indentUnit(text) : undefined;
  const key = typeof step === "string" ? JSON.stringify(step) + (tall ? ": " : ":") : "";
  const trailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const edited = splice(
    text,
    at,
    at,
    (tall ? lineEnd(text) + indent : "") + key + render(text, value, indent) +
      (trailingComma ? "," : "") +
      (tall && !last && !spansLines(text, container) ? lineEnd(text) + outer : ""),
  );
  return last && !trailingComma ? splice(edited, endOf(last), endOf(last), ",") : edited;
}

/** Writes a value in the file's own style; on one line when there is no `indent`. */
function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnd(text) + indent);
}

/** Of two equal keys the last one counts, as it does for the host. */
function childOf(node: Node, step: string | number): Node | undefined {
  if (typeof step === "number") return node.children![step];
  const pairs = node.children!.map((property) => property.children!);
  return pairs.findLast(([key]) => key.value === step)?.[1];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, node: Node): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", node.offset) + 1))![0];
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function lineEnd(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function spansLines(text: string, node: Node): boolean {
  return /[\r\n]/.test(text.slice(node.offset, endOf(node)));
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}
