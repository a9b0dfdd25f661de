import { type Fields, isFields } from "../../lib/json.ts";
import type { Shortened } from "../../lib/recover/fit.ts";
import { writeAll } from "../files.ts";

/** How a session is recovered. It has only the first two fields when nothing is oversized. */
export interface Recovery {
  /** The file that holds the session afterwards: a new one, or the old one with a branch added. */
  path: string;
  sessionId: string;
  /** What to add to that file. `counts` is complete once these have all been read. */
  rows?: Iterable<Fields>;
  counts?: Shortened;
  /** Tells the user how to go on. */
  next?: string;
}

function* linesOf(path: string): Generator<string> {
  const file = Deno.openSync(path);
  try {
    const decoder = new TextDecoder();
    const buffer = new Uint8Array(1 << 16);
    let begun = "";
    for (let count; (count = file.readSync(buffer)) !== null;) {
      const lines = decoder.decode(buffer.subarray(0, count), { stream: true }).split("\n");
      lines[0] = begun + lines[0];
      begun = lines.pop()!;
      yield* lines;
    }
    yield begun;
  } finally {
    file.close();
  }
}

function parseRow(line: string): unknown {
  try {
    return line.trimStart().startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    // A torn line. The hosts skip it too.
    return undefined;
  }
}

/** Streams the objects of a JSONL file. */
export function* rowsOf(path: string): Generator<Fields> {
  for (const line of linesOf(path)) {
    const row = parseRow(line);
    if (isFields(row)) yield row;
  }
}

/** Adds rows to a file, on a line of their own, and waits until they are on the disk. */
export function appendRows(path: string, rows: Iterable<Fields>): void {
  const file = Deno.openSync(path, { create: true, read: true, append: true, mode: 0o600 });
  try {
    const encoder = new TextEncoder();
    if (file.statSync().size > 0) {
      const last = new Uint8Array(1);
      file.seekSync(-1, Deno.SeekMode.End);
      file.readSync(last);
      if (last[0] !== 0x0a) writeAll(file, encoder.encode("\n"));
    }
    for (const row of rows) writeAll(file, encoder.encode(`${JSON.stringify(row)}\n`));
    file.syncSync();
  } finally {
    file.close();
  }
}
