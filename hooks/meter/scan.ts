import { isObject, type JsonObject } from "../../lib/json.ts";
import { NEWLINE, type Sieve } from "./sieve.ts";

const CHUNK_BYTES = 1 << 18;
/** No host writes a row this long, and it would not fit in a string. */
const MAX_ROW_BYTES = 1 << 28;

let sharedBuffer: Uint8Array | undefined;

export type ByteSource = Pick<Deno.FsFile, "readSync">;
export type OnRow = (row: JsonObject, line: string) => void;

export interface Scan {
  /** Just after the last whole line: where to go on from. */
  offset: number;
  /** Whole lines that the sieve kept, and that were not JSON. */
  damaged: number;
}

/**
 * Streams the rows from byte `from` on that `sieve` keeps. A last line with no end is offered if it
 * parses, and again by the next scan.
 */
export function scanRows(
  path: string,
  from: number,
  sieve: Sieve,
  onRow: OnRow,
): Scan {
  const file = Deno.openSync(path);
  try {
    file.seekSync(from, Deno.SeekMode.Start);
    const { offset, damaged } = scanSource(file, sieve, onRow);
    return { offset: from + offset, damaged };
  } finally {
    file.close();
  }
}

/** The same for any source of bytes, to its end. */
export function scanSource(source: ByteSource, sieve: Sieve, onRow: OnRow): Scan {
  const scan = { offset: 0, damaged: 0 };

  function offerRows(bytes: Uint8Array, areWhole: boolean): void {
    for (const text of sieve(bytes)) {
      const line = text.trim();
      if (line === "") continue;
      let row: unknown;
      try {
        row = JSON.parse(line);
      } catch {
        if (areWhole) scan.damaged++;
      }
      if (isObject(row)) onRow(row, line);
    }
  }

  let buffer = sharedBuffer ??= new Uint8Array(CHUNK_BYTES);
  let held = 0;
  for (let count; (count = source.readSync(buffer.subarray(held))) !== null;) {
    const lastNewline = buffer.subarray(held, held + count).lastIndexOf(NEWLINE);
    const whole = lastNewline < 0 ? 0 : held + lastNewline + 1;
    held += count;
    if (whole > 0) {
      offerRows(buffer.subarray(0, whole), true);
      buffer.copyWithin(0, whole, held);
      held -= whole;
      scan.offset += whole;
    } else if (held >= MAX_ROW_BYTES) {
      scan.offset += held;
      scan.damaged++;
      held = 0;
    } else if (held === buffer.length) {
      const larger = new Uint8Array(2 * held);
      larger.set(buffer);
      buffer = larger;
    }
  }
  if (held > 0) offerRows(buffer.subarray(0, held), false);
  return scan;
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
