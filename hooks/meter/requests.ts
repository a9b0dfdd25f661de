import { addUsage, costOf, NO_USAGE, type Usage, usageBeyond } from "../../lib/budget/usage.ts";
import { hashText } from "../../lib/hash.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { RecordedRequest, TranscriptFormat } from "../hosts/host.ts";
import { type Scan, scanRows } from "./scan.ts";
import type { Sieve } from "./sieve.ts";

/** What has been counted of each request, by a hash of its id. */
export interface Counted {
  get(key: number): Usage | undefined;
  set(key: number, usage: Usage): void;
}

/** A host's format, and a sieve that keeps all that is needed of its rows. */
export interface Reader {
  format: TranscriptFormat;
  sieve: Sieve;
}

/**
 * Streams what a transcript adds to `counted`. One response can be on several rows, and in several
 * files, so a known one is offered only for the tokens that it has gained.
 */
export function scanRequests(
  path: string,
  { offset, notes = {} }: { offset: number; notes?: JsonObject },
  { format, sieve }: Reader,
  counted: Counted,
  onRequest: (request: RecordedRequest, isNew: boolean) => void,
): Scan {
  return scanRows(path, offset, sieve, (row, line) => {
    const request = format.request(row, notes);
    if (request === undefined) return;
    const key = hashText(request.id ?? line);
    const known = counted.get(key);
    if (known) request.usage = usageBeyond(known, request.usage);
    if (costOf(request.usage) === 0) return;
    counted.set(key, addUsage(known ?? NO_USAGE, request.usage));
    onRequest(request, known === undefined);
  });
}
