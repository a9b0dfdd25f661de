import { MAIN } from "../../lib/core/event.ts";
import { hashText } from "../../lib/hash.ts";
import { asList, asObject, type JsonObject } from "../../lib/json.ts";
import type { HostTotal, Spend } from "../../lib/spend/spend.ts";
import { costOf } from "../../lib/spend/usage.ts";
import { readText } from "../files.ts";
import type { Notes } from "../meter/format.ts";
import { combine } from "../meter/requests.ts";
import { type OnRow, scanSource } from "../meter/scan.ts";
import { withBytesOf } from "./compressed.ts";
import { hostOf, isChatDocument, type Owner } from "./hosts.ts";

export interface Request extends Spend {
  /** The same in every file that repeats the request. */
  key: string | number;
  /** The host's total, if it wrote one between this request and the file's next. */
  totalAfter?: HostTotal;
}

/** What one file says. */
export interface Transcript extends Owner {
  /** Epoch milliseconds. */
  createdAt: number;
  /** Each once, in the file's order. */
  requests: Request[];
  /** How many rows were not JSON. */
  damaged: number;
}

/** Adds what another record of a request says. */
export function mergeInto(known: Request, later: Pick<Spend, "usage" | "fast">): void {
  known.usage = combine(known.usage, later.usage);
  known.fast ||= later.fast;
}

export function readTranscript(path: string, onProgress: () => void): Transcript {
  const host = hostOf(path);
  const { birthtime, mtime } = Deno.statSync(path);
  const changedAt = mtime?.getTime() ?? 0;
  const requests = new Map<Request["key"], Request>();
  const notes: Notes = {};
  let owner: Owner | undefined;
  let last: Request | undefined;

  const onRow: OnRow = (row, line) => {
    owner ??= host.ownerOf(path, row);
    for (const recorded of host.format.requests(row, notes)) {
      const { id, at = last?.at ?? changedAt, usage, model, fast, kind } = recorded;
      if (costOf(usage) === 0) continue;
      const key = id ?? hashText(line);
      const known = requests.get(key);
      const agent = recorded.agent ?? owner.subagent ?? MAIN;
      if (known) mergeInto(known, recorded);
      else requests.set(key, last = { key, agent, at, usage, model, fast, kind });
    }
    if (last && notes.hostTotal) last.totalAfter = notes.hostTotal;
    notes.hostTotal = undefined;
    onProgress();
  };

  let damaged = 0;
  if (isChatDocument(path)) { for (const row of messagesOf(path)) onRow(row, JSON.stringify(row)); }
  else damaged = withBytesOf(path, (source) => scanSource(source, host.sieve, onRow)).damaged;
  const createdAt = birthtime?.getTime() || changedAt;
  return {
    ...owner ?? host.ownerOf(path, {}),
    createdAt,
    requests: [...requests.values()],
    damaged,
  };
}

function messagesOf(path: string): JsonObject[] {
  return asList(asObject(JSON.parse(readText(path) ?? "{}")).messages).map(asObject);
}
