import { type Fields, isFields } from "../../lib/json.ts";

const CHUNK_BYTES = 1 << 18;
/** No host writes a row this long, and it would not fit in a string. */
const MOST_ROW_BYTES = 1 << 28;
const NEWLINE = 10;

let sharedBuffer: Uint8Array | undefined;

export interface Scan {
  /** Just after the last whole line: where to go on from. */
  offset: number;
  /** Whole lines with the marker that were not JSON. */
  damaged: number;
}

/**
 * Streams the rows from byte `from` on that contain `marker`. A last line with no end is offered
 * if it parses, and again by the next scan.
 */
export function scanRows(
  path: string,
  from: number,
  marker: RegExp,
  onRow: (row: Fields, line: string) => void,
): Scan {
  const decoder = new TextDecoder();
  const finder = new RegExp(marker, "g");
  const scan = { offset: from, damaged: 0 };

  function offerRows(bytes: Uint8Array): void {
    const text = decoder.decode(bytes);
    for (finder.lastIndex = 0; finder.test(text);) {
      const end = text.indexOf("\n", finder.lastIndex);
      const start = text.lastIndexOf("\n", finder.lastIndex - 1) + 1;
      const line = text.slice(start, end < 0 ? undefined : end);
      finder.lastIndex = start + line.length;
      let row: unknown;
      try {
        row = JSON.parse(line);
      } catch {
        if (end >= 0) scan.damaged++;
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
