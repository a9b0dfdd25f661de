import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { unlessMissing } from "../../files.ts";
import { scanRows } from "../../meter/scan.ts";
import { linesWith } from "../../meter/sieve.ts";

/** The row is among the last, but holds up to 1 MB of the command's output. */
const TAILS = [1 << 14, 1 << 22];

/** A payload has no exit code. The transcript has it by the time the hook runs. */
export function hasFailed(payload: JsonObject): boolean {
  if (payload.tool_name !== "Bash") return asObject(payload.tool_response).isError === true;
  const [path, id] = [asText(payload.transcript_path), asText(payload.tool_use_id)];
  return Boolean(path && id && unlessMissing(() => exitCodeOf(path, id)));
}

function exitCodeOf(path: string, id: string): unknown {
  const { size } = Deno.statSync(path);
  let code: unknown;
  for (const tail of TAILS) {
    scanRows(path, Math.max(0, size - tail), linesWith([id]), ({ payload }) => {
      const ended = asObject(asObject(payload).item ?? payload);
      if (ended.id === id || ended.call_id === id) code ??= ended.exit_code;
    });
    if (code !== undefined || tail >= size) break;
  }
  return code;
}
