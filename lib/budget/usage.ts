/** Tokens by kind. `input` leaves out what was read from or written to the cache. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** The kinds of token, in the order they are shown. */
export const KINDS = ["input", "output", "cacheRead", "cacheWrite"] as const;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** The weights under which every token counts 1. */
export const UNWEIGHTED: Usage = { input: 1, output: 1, cacheRead: 1, cacheWrite: 1 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}

/** What a later record of one response adds to what is counted of it: the largest figure wins. */
export function usageBeyond(counted: Usage, later: Usage): Usage {
  return {
    input: Math.max(0, later.input - counted.input),
    output: Math.max(0, later.output - counted.output),
    cacheRead: Math.max(0, later.cacheRead - counted.cacheRead),
    cacheWrite: Math.max(0, later.cacheWrite - counted.cacheWrite),
  };
}

/** The number of tokens that `usage` counts for against a ceiling. */
export function costOf(usage: Usage, weights: Usage = UNWEIGHTED): number {
  return usage.input * weights.input + usage.output * weights.output +
    usage.cacheRead * weights.cacheRead + usage.cacheWrite * weights.cacheWrite;
}
