import { asCount, asText } from "../../lib/json.ts";
import { planBranch } from "../../lib/recover/tree.ts";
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

  const { counts, copies } = planBranch((visit) => eachRow(path, visit), options);
  return { path, sessionId, rows: copies, counts, next: "Open the session again to go on." };
}
