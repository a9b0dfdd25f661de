import type { JsonObject } from "../../lib/json.ts";
import type { Shortened } from "../../lib/recover/fit.ts";
import { writeAll } from "../files.ts";
import { scanRows } from "../meter/scan.ts";
import { everyLine } from "../meter/sieve.ts";

/** Hands over rows one at a time, so that they are never all in memory. */
export type Rows = (add: (row: JsonObject) => void) => void;

/** How a session is recovered. */
export interface Recovery {
  /** The file that holds the session afterwards: a new one, or the old one with a branch added. */
  path: string;
  sessionId: string;
  /** What to add to that file, unless the session needs no change. */
  rows?: Rows;
  /** `toolIds` counts the messages in which a tool call gets a valid id. */
  counts: Shortened & { toolIds?: number };
  /** Tells the user how to go on. */
  next?: string;
}

/** Streams the rows of a JSONL file. Like the hosts, it passes over a torn line. */
export function eachRow(path: string, onRow: (row: JsonObject, index: number) => void): void {
  let index = 0;
  scanRows(path, 0, everyLine, (row) => onRow(row, index++));
}

/** Adds rows to a file, on a line of their own, and waits until they are on the disk. */
export function appendRows(path: string, rows: Rows): void {
  const file = Deno.openSync(path, { create: true, read: true, append: true, mode: 0o600 });
  try {
    const encoder = new TextEncoder();
    if (file.statSync().size > 0) {
      const last = new Uint8Array(1);
      file.seekSync(-1, Deno.SeekMode.End);
      file.readSync(last);
      if (last[0] !== 0x0a) writeAll(file, encoder.encode("\n"));
    }
    rows((row) => writeAll(file, encoder.encode(`${JSON.stringify(row)}\n`)));
    file.syncSync();
  } finally {
    file.close();
  }
}
