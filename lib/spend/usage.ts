/** Tokens by kind. `input` leaves out what was read from or written to the cache. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** All that is counted of some requests. A count that is left out is 0. */
export interface Counts extends Usage {
  /** The part of `cacheWrite` that lasts an hour, and not five minutes. */
  cacheWrite1h?: number;
  webSearches?: number;
  /** How many of the requests have no final record, which makes the counts a lower bound. */
  unfinished?: number;
}

/** The kinds of token, in the order they are shown. */
export const KINDS = ["input", "output", "cacheRead", "cacheWrite"] as const;
const EXTRAS = ["cacheWrite1h", "webSearches", "unfinished"] as const;
export const COUNTS = [...KINDS, ...EXTRAS] as const;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** The weights under which every token counts 1. */
export const UNWEIGHTED: Usage = { input: 1, output: 1, cacheRead: 1, cacheWrite: 1 };

/** `a` plus `times` × `b`. */
export function addUsage(a: Counts, b: Counts, times = 1): Counts {
  const sum: Counts = {
    input: a.input + times * b.input,
    output: a.output + times * b.output,
    cacheRead: a.cacheRead + times * b.cacheRead,
    cacheWrite: a.cacheWrite + times * b.cacheWrite,
  };
  for (const extra of EXTRAS) {
    const count = (a[extra] ?? 0) + times * (b[extra] ?? 0);
    if (count !== 0) sum[extra] = count;
  }
  return sum;
}

/** The number of tokens that `usage` counts for against a ceiling. */
export function costOf(usage: Usage, weights: Usage = UNWEIGHTED): number {
  return usage.input * weights.input + usage.output * weights.output +
    usage.cacheRead * weights.cacheRead + usage.cacheWrite * weights.cacheWrite;
}

/** The tokens that a request sent. */
export function contextOf(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

/** The shape in which commands print tokens as JSON. */
export function usageJson({ input, output, cacheRead, cacheWrite }: Usage): Usage & {
  total: number;
} {
  return { total: input + output + cacheRead + cacheWrite, input, output, cacheRead, cacheWrite };
}
