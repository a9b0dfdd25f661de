import { asText, type Fields } from "../../lib/json.ts";
import { brancherFor, outlineOf } from "../../lib/recover/tree.ts";
import type { LimitOptions } from "../../lib/truncate/limit.ts";
import { type Recovery, rowsOf } from "./rows.ts";

/** Plans a new branch of a pi or OpenClaw session; `undefined` for a file of another kind. */
export function recoverTree(path: string, options: LimitOptions): Recovery | undefined {
  const [header] = rowsOf(path);
  const sessionId = asText(header?.id);
  // The first version of the format had no tree.
  if (header?.type !== "session" || !(Number(header.version) >= 2) || !sessionId) return undefined;

  const outlines = Array.from(rowsOf(path), (row) => outlineOf(row, options));
  const brancher = brancherFor(outlines, options);
  if (brancher === undefined) return { path, sessionId };
  const { copy, counts } = brancher;
  function* rows(): Generator<Fields> {
    let index = 0;
    for (const row of rowsOf(path)) yield* copy(row, index++);
  }
  return { path, sessionId, rows: rows(), counts, next: "Open the session again to go on." };
}
