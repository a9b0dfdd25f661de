import { hashText } from "../../lib/hash.ts";
import { isLongContext } from "../../lib/prices/price.ts";
import { addUsage, costOf, COUNTS, type Counts } from "../../lib/spend/usage.ts";
import type { Notes, RecordedRequest, TranscriptFormat } from "./format.ts";
import { type Scan, scanRows } from "./scan.ts";
import type { Sieve } from "./sieve.ts";

/** What has been counted of each request, by a hash of its id. */
export interface Counted {
  get(key: number): Counts | undefined;
  set(key: number, usage: Counts): void;
}

/** A host's format, and a sieve that keeps all that is needed of its rows. */
export interface Reader {
  format: TranscriptFormat;
  sieve: Sieve;
}

/** A final record replaces unfinished ones. Between two of a sort, the largest figures win. */
export function combine(known: Counts, later: Counts): Counts {
  if (known.unfinished && !later.unfinished) return later;
  if (later.unfinished && !known.unfinished) return known;
  const largest = { ...known };
  for (const name of COUNTS) {
    const count = later[name] ?? 0;
    if (count > (known[name] ?? 0)) largest[name] = count;
  }
  return largest;
}

/**
 * Streams what a transcript adds to `counted`. One response can be on several rows, and in several
 * files, so a known one is offered only for what has changed.
 */
export function scanRequests(
  path: string,
  { offset, notes = {} }: { offset: number; notes?: Notes },
  { format, sieve }: Reader,
  counted: Counted,
  onRequest: (request: RecordedRequest, isNew: boolean) => void,
): Scan {
  return scanRows(path, offset, sieve, (row, line) => {
    for (const request of format.requests(row, notes)) {
      if (costOf(request.usage) === 0) continue;
      const key = hashText(request.id ?? line);
      const known = counted.get(key);
      const usage = known ? combine(known, request.usage) : request.usage;
      if (known) request.usage = addUsage(usage, known, -1);
      if (COUNTS.every((name) => !request.usage[name])) continue;
      request.long = isLongContext(request.model, usage);
      counted.set(key, usage);
      onRequest(request, known === undefined);
    }
  });
}
