import { DEFAULT_LIMITS } from "./truncate/limit.ts";

const MILLION = 1_000_000;

/** Windows other than the default. Where a model comes in two sizes, it has the smaller. */
const WINDOWS: [model: RegExp, tokens: number][] = [
  [/\[1m\]|claude-(opus|sonnet)-5|gemini-|gpt-4\.1/i, MILLION],
  [/gpt-5/i, 272_000],
  [/gpt-4o/i, 128_000],
];

/**
 * A model's context window in tokens, for a host that does not give it. A request of
 * `answeredTokens` that the model took proves a window at least that large.
 *
 * @example
 * ```ts
 * import { contextWindowOf } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(contextWindowOf("claude-sonnet-4-5"), 200_000);
 * assertEquals(contextWindowOf("claude-sonnet-4-5", 320_000), 1_000_000);
 * ```
 */
export function contextWindowOf(model = "", answeredTokens = 0): number {
  const listed = WINDOWS.find(([pattern]) => pattern.test(model))?.[1] ??
    DEFAULT_LIMITS.contextWindowTokens;
  if (answeredTokens <= listed) return listed;
  // Claude has no size between its two.
  return Math.max(answeredTokens, /claude/i.test(model) ? MILLION : 0);
}

/** The sizes in a refusal such as `prompt is too long: 250000 tokens > 200000 maximum`. */
export function sizesInRefusal(error: string): { tokens: number; window: number } | undefined {
  const [, tokens, window] = /(\d+) tokens > (\d{4,}) maximum/.exec(error) ?? [];
  return tokens === undefined ? undefined : { tokens: Number(tokens), window: Number(window) };
}
