import { asCount, asText, messageOf } from "../../lib/json.ts";
import { unlessMissing } from "../files.ts";
import { scanRows } from "../meter/scan.ts";
import { everyLine } from "../meter/sieve.ts";
import { statePath, writing } from "./store.ts";

const MAX_LOG_BYTES = 1 << 18;
const RECENT_MS = 24 * 3_600_000;

export interface Fault {
  at: number;
  message: string;
}

/** Keeps a fault for `doctor`, or prints it where that cannot be done. It never throws. */
export function logFault(message: string): void {
  const line = `${JSON.stringify({ at: Date.now(), message: message.slice(0, 500) })}\n`;
  try {
    const path = statePath("faults.jsonl");
    writing(() => Deno.writeTextFileSync(path, line, { append: true, mode: 0o600 }));
    if (Deno.statSync(path).size > MAX_LOG_BYTES) {
      Deno.renameSync(path, statePath("faults.old.jsonl"));
    }
  } catch (error) {
    console.error(`hookkit: ${JSON.stringify(message)} (not logged: ${messageOf(error)})`);
  }
}

/** The faults of the last day, oldest first. */
export function recentFaults(now: number): Fault[] {
  const faults: Fault[] = [];
  for (const name of ["faults.old.jsonl", "faults.jsonl"]) {
    unlessMissing(() =>
      scanRows(statePath(name), 0, everyLine, ({ at, message }) => {
        faults.push({ at: asCount(at), message: asText(message) ?? "" });
      })
    );
  }
  return faults.filter(({ at }) => now - at < RECENT_MS);
}
