// The size and price of a request that has not been sent yet.

import { contextOf, type Counts, NO_USAGE } from "../spend/usage.ts";

/** What a request counts for against one budget. */
export type Price = (usage: Counts, model: string | undefined, long?: boolean) => number;

/** The request that follows `last`. What was sent before is cached, if the provider caches. */
export function requestAfter(last: Counts, added: number, output: number): Counts {
  const usage: Counts = { ...NO_USAGE, output };
  usage[last.cacheRead + last.cacheWrite > 0 ? "cacheRead" : "input"] += contextOf(last);
  usage[last.cacheWrite > 0 ? "cacheWrite" : "input"] += last.output + added;
  if (last.cacheWrite1h) usage.cacheWrite1h = usage.cacheWrite;
  return usage;
}

export function uncached(usage: Counts): Counts {
  const cacheWrite = usage.cacheWrite + usage.cacheRead;
  return { ...usage, cacheRead: 0, cacheWrite, cacheWrite1h: usage.cacheWrite1h && cacheWrite };
}
