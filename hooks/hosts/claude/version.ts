import { asText } from "../../../lib/json.ts";
import { unlessMissing } from "../../files.ts";
import { scanRows } from "../../transcripts/scan.ts";
import type { Call, Environment } from "../host.ts";

const TAIL_BYTES = 1 << 20;

export function version({ transcript }: Call, env: Environment): string | undefined {
  const named = /^claude-code[/_](\d+)[.-](\d+)[.-](\d+)[/_]/.exec(env("AI_AGENT") ?? "");
  if (named) return named.slice(1).join(".");

  // A wrapper that sets AI_AGENT first keeps its value.
  if (transcript === undefined) return undefined;
  let newest: string | undefined;
  unlessMissing(() => {
    const from = Math.max(0, Deno.statSync(transcript).size - TAIL_BYTES);
    scanRows(transcript, from, ['"version":"'], (row) => newest = asText(row.version) ?? newest);
  });
  return newest;
}
