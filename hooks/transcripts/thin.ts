// Most of a row that holds usage is the response itself. Stepping over that in bytes costs a
// fraction of decoding and parsing it.

import type { Shape } from "../hosts/host.ts";
import { finderOf, isAt } from "./finder.ts";
import { everyLine, linesWith, NEWLINE, type Sieve } from "./sieve.ts";
import {
  CLOSE,
  COLON,
  COMMA,
  endOfString,
  endOfValue,
  FAILED,
  type Lines,
  OPEN,
  QUOTE,
  startOfLine,
} from "./skim.ts";

const RETURN = 13;
/** Ends a line that was not thinned. It may be damaged, and each of those is to be reported. */
const KEPT_WHOLE = " ";

interface Field {
  /** As it stands in a row, from its opening quote to the colon. */
  key: Uint8Array;
  isText: boolean;
  parts?: Field[];
}

/** Where thinned rows are written. */
interface Output extends Lines {
  size: number;
}

function fieldsOf(shape: Shape): Field[] {
  return Object.entries(shape).map(([name, kind]) => ({
    key: new TextEncoder().encode(`"${name}":`),
    isText: kind === "text",
    parts: typeof kind === "object" ? fieldsOf(kind) : undefined,
  }));
}

function indexOfField(fields: Field[], bytes: Uint8Array, from: number, to: number): number {
  for (let index = 0; index < fields.length; index++) {
    const { key } = fields[index];
    if (key.length === to - from && isAt(bytes, from, key)) return index;
  }
  return -1;
}

/** Adds a part of `lines` to the output, and gives `to`. */
function copy({ words }: Lines, from: number, to: number, output: Output): number {
  if (to === FAILED || to > words.byteLength - 4) return FAILED;
  for (let at = from, put = output.size; at < to; at += 4, put += 4) {
    output.words.setInt32(put, words.getInt32(at, true), true);
  }
  output.size += to - from;
  return to;
}

/** Writes the object at `at` with only `fields`, all of which it must have, and gives its end. */
function thinObject(lines: Lines, at: number, fields: Field[], output: Output): number {
  const { bytes } = lines;
  if (at === FAILED || bytes[at] !== OPEN) return FAILED;
  let found = 0;
  do {
    const key = at + 1;
    const colon = bytes[key] === QUOTE ? endOfString(lines, key) : FAILED;
    if (colon === FAILED || bytes[colon] !== COLON) return FAILED;
    const value = colon + 1;
    const index = indexOfField(fields, bytes, key, value);
    if (index < 0) at = endOfValue(lines, value);
    else {
      const { isText, parts } = fields[index];
      if (isText && (bytes[value] !== QUOTE || bytes[value + 1] === QUOTE)) return FAILED;
      output.bytes[output.size++] = found === 0 ? OPEN : COMMA;
      found |= 1 << index;
      at = parts
        ? thinObject(lines, copy(lines, key, value, output), parts, output)
        : copy(lines, key, endOfValue(lines, value), output);
    }
    if (at === FAILED) return FAILED;
  } while (bytes[at] === COMMA);
  output.bytes[output.size++] = CLOSE;
  return bytes[at] === CLOSE && found === (1 << fields.length) - 1 ? at + 1 : FAILED;
}

function outputOf(capacity: number): Output {
  const bytes = new Uint8Array(capacity);
  return { bytes, words: new DataView(bytes.buffer), size: 0 };
}

/**
 * Keeps the lines that contain one of `markers`, cut down to `shape`, and not twice in a row. A
 * line that lacks a part of the shape, or is unusual in any other way, is kept whole.
 */
export function thinLinesWith(markers: string[], shape: Shape): Sieve {
  const [find, plain, fields] = [finderOf(markers), linesWith(markers), fieldsOf(shape)];
  let output = outputOf(0);
  return (bytes) => {
    // Skimming counts on a line end to stop it.
    if (bytes.at(-1) !== NEWLINE) return plain(bytes);
    // Each line gains at most a byte, and has more than two.
    if (output.bytes.length < 1.5 * bytes.length) output = outputOf(2 * bytes.buffer.byteLength);
    const lines = { bytes, words: new DataView(bytes.buffer) };
    output.size = 0;
    for (let end = 0, found; (found = find(bytes, end)) >= 0;) {
      const { size } = output;
      const start = startOfLine(lines, found);
      end = thinObject(lines, start, fields, output);
      if (end === FAILED || bytes[bytes[end] === RETURN ? end + 1 : end] !== NEWLINE) {
        end = bytes.indexOf(NEWLINE, found);
        output.bytes.set(bytes.subarray(start, end), size);
        output.size = size + end - start;
        output.bytes[output.size++] = KEPT_WHOLE.charCodeAt(0);
      }
      output.bytes[output.size++] = NEWLINE;
    }
    return everyLine(output.bytes.subarray(0, output.size))
      .filter((line, index, all) =>
        index === 0 || line !== all[index - 1] || line.endsWith(KEPT_WHOLE)
      );
  };
}
