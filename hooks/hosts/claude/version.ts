import { asText } from "../../../lib/json.ts";
import { unlessMissing } from "../../files.ts";
import { scanRows } from "../../meter/scan.ts";
import { linesWith } from "../../meter/sieve.ts";
import type { Call, Message } from "../host.ts";
import { namedVersion } from "./payload.ts";

const TAIL_BYTES = 1 << 20;

export function version({ env }: Message, { transcript }: Call): string | undefined {
  return namedVersion(env) ?? (transcript && newestVersionIn(transcript));
}

function newestVersionIn(transcript: string): string | undefined {
  let newest: string | undefined;
  unlessMissing(() => {
    const from = Math.max(0, Deno.statSync(transcript).size - TAIL_BYTES);
    const versioned = linesWith(['"version":"']);
    scanRows(transcript, from, versioned, (row) => newest = asText(row.version) ?? newest);
  });
  return newest;
}
