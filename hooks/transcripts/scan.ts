import { type Fields, isFields } from "../../lib/json.ts";
import { type Finder, finderOf } from "./finder.ts";

const CHUNK_BYTES = 1 << 18;
/** No host writes a row this long, and it would not fit in a string. */
const MOST_ROW_BYTES = 1 << 28;
const NEWLINE = 10;

const anyRow: Finder = (_, from) => from;
const finders = new Map<string[], Finder>();
let sharedBuffer: Uint8Array | undefined;

export interface Scan {
  /** Just after the last whole line: where to go on from. */
  offset: number;
  /** Whole lines with a marker that were not JSON. */
  damaged: number;
}

/**
 * Streams the rows from byte `from` on that contain one of `markers`. A last line with no end is
 * offered if it parses, and again by the next scan.
 */
export function scanRows(
  path: string,
  from: number,
  markers: string[] | "every row",
  onRow: (row: Fields, line: string) => void,
): Scan {
  const decoder = new TextDecoder();
  const find = markers === "every row" ? anyRow : finders.get(markers) ?? finderOf(markers);
  if (markers !== "every row") finders.set(markers, find);
  const scan = { offset: from, damaged: 0 };

  function offerRows(bytes: Uint8Array): void {
    for (let from = 0, found; from < bytes.length && (found = find(bytes, from)) >= 0;) {
      const end = bytes.indexOf(NEWLINE, found);
      const start = found === from ? from : bytes.lastIndexOf(NEWLINE, found) + 1;
      from = end < 0 ? bytes.length : end + 1;
      const line = decoder.decode(bytes.subarray(start, from)).trim();
      let row: unknown;
      try {
        row = JSON.parse(line);
      } catch {
        if (end >= 0 && line !== "") scan.damaged++;
      }
      if (isFields(row)) onRow(row, line);
    }
  }

  const file = Deno.openSync(path);
  try {
    file.seekSync(from, Deno.SeekMode.Start);
    let buffer = sharedBuffer ??= new Uint8Array(CHUNK_BYTES);
    let held = 0;
    for (let count; (count = file.readSync(buffer.subarray(held))) !== null;) {
      const lastNewline = buffer.subarray(held, held + count).lastIndexOf(NEWLINE);
      const whole = lastNewline < 0 ? 0 : held + lastNewline + 1;
      held += count;
      if (whole > 0) {
        offerRows(buffer.subarray(0, whole));
        buffer.copyWithin(0, whole, held);
        held -= whole;
        scan.offset += whole;
      } else if (held >= MOST_ROW_BYTES) {
        scan.offset += held;
        scan.damaged++;
        held = 0;
      } else if (held === buffer.length) {
        const larger = new Uint8Array(2 * held);
        larger.set(buffer);
        buffer = larger;
      }
    }
    offerRows(buffer.subarray(0, held));
    return scan;
  } finally {
    file.close();
  }
}

/** Tells whether a line ends just before `offset`, as it does unless the file was rewritten. */
export function endsLineAt(path: string, offset: number): boolean {
  const file = Deno.openSync(path);
  try {
    const byte = new Uint8Array(1);
    file.seekSync(offset - 1, Deno.SeekMode.Start);
    return file.readSync(byte) === 1 && byte[0] === NEWLINE;
  } finally {
    file.close();
  }
}
