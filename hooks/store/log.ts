// What hookkit did, and what went wrong.

import manifest from "../../deno.json" with { type: "json" };
import { asCount, type JsonObject, messageOf } from "../../lib/json.ts";
import { parseRecord } from "./records.ts";
import { readText, type Store } from "./store.ts";

/** Each log is set aside at this size, and the one before it goes. */
const MAX_BYTES = { faults: 1 << 18, log: 1 << 22 };

export type LogName = keyof typeof MAX_BYTES;

export function appendLog(store: Store, log: LogName, entry: JsonObject & { at: number }): void {
  const name = `${log}.jsonl`;
  store.append(name, new TextEncoder().encode(`${JSON.stringify(entry)}\n`));
  if ((store.stat(name)?.size ?? 0) > MAX_BYTES[log]) store.rename(name, `${log}.old.jsonl`);
}

/** The entries from some time on, oldest first. */
export function readLog(
  store: Store,
  log: LogName,
  since: number,
): (JsonObject & { at: number })[] {
  return [`${log}.old.jsonl`, `${log}.jsonl`]
    .flatMap((name) => readText(store, name)?.split("\n") ?? []).map(parseRecord)
    .map((entry) => ({ ...entry, at: asCount(entry.at) })).filter(({ at }) =>
      at > 0 && at >= since
    );
}

/** Keeps a fault for `doctor`, or prints it where that cannot be done. It never throws. */
export function logFault(store: Store, at: number, what: string, error?: unknown): void {
  const message = (error === undefined ? what : `${what}: ${messageOf(error)}`).slice(0, 500);
  const stack = (error instanceof Error ? error : new Error(message)).stack?.slice(0, 2000);
  try {
    appendLog(store, "faults", { at, version: manifest.version, message, stack });
  } catch (error) {
    console.error(`hookkit: ${JSON.stringify(message)} (not logged: ${messageOf(error)})`);
  }
}
