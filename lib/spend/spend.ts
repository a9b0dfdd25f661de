import type { Counts } from "./usage.ts";

/** The agent of spend that belongs to no request that we saw. */
export const OTHER = "other";

/** Some counts, with all that decides their price: one request, or a sum of like ones. */
export interface Charge {
  usage: Counts;
  /** Without a model or `usd`, the counts stay tokens and are unpriced. */
  model?: string;
  fast?: boolean;
  /** Billed at the model's rates for a long context. Left out, the counts are one request's. */
  long?: boolean;
  /** The host's own price, which stands in place of ours. */
  usd?: number;
}

/** What one model request used. A correction of an earlier one may be negative. */
export interface Spend extends Charge {
  agent: string;
  /** Epoch milliseconds. */
  at: number;
  /**
   * `turn`: a request of the agent's own loop, the default. `more`: a correction of its last one.
   * `side`: a request beside the loop, such as compaction. `estimate`: a guess at some of those.
   */
  kind?: "turn" | "more" | "side" | "estimate";
}

/** What a host says that a whole session has used, requests that left no row included. */
export interface HostTotal {
  usage: Counts;
  usd: number;
  /** When the host began to count, in epoch milliseconds. */
  since: number;
}
