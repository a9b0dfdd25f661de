import { asCount, asText } from "../../lib/json.ts";
import { brancherFor, type Outline, outlineOf } from "../../lib/recover/tree.ts";
import type { LimitOptions } from "../../lib/truncate/limit.ts";
import { scanRows } from "../meter/scan.ts";
import { linesWith } from "../meter/sieve.ts";
import { eachRow, type Recovery } from "./rows.ts";

/** Plans a new branch of a pi or OpenClaw session; `undefined` for a file of another kind. */
export function recoverTree(path: string, options: LimitOptions): Recovery | undefined {
  let sessionId: string | undefined;
  const headers = linesWith(['"type":"session"', '"type": "session"']);
  scanRows(path, 0, headers, ({ type, version, id }) => {
    // The first version of the format had no tree.
    if (type === "session" && asCount(version) >= 2) sessionId ??= asText(id);
  });
  if (sessionId === undefined) return undefined;

  const outlines: Outline[] = [];
  eachRow(path, (row) => outlines.push(outlineOf(row, options)));
  const brancher = brancherFor(outlines, options);
  if (brancher === undefined) return { path, sessionId };
  return {
    path,
    sessionId,
    rows: (add) => eachRow(path, (row, index) => brancher.copy(row, index).forEach(add)),
    counts: brancher.counts,
    next: "Open the session again to go on.",
  };
}
