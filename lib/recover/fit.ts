import { asObject } from "../json.ts";
import { cutBlocks, lengthOf } from "../truncate/blocks.ts";
import { textsOf, withTexts } from "../truncate/content.ts";
import {
  CHARS_PER_TOKEN,
  costOf,
  DEFAULT_LIMITS,
  fairShare,
  limitOf,
  type LimitOptions,
  MIN_CHARS,
  sum,
} from "../truncate/limit.ts";

// Parts of the window. Four characters a token is a hopeful guess, so these leave a margin.
const WHOLE_SESSION = 0.8;
const ALL_RESULTS = { least: 0.1, most: 0.5 };

/** A notice has more characters than the dense text that costs this much, so a cut would not shorten. */
const DENSE_SLACK = 120 * (CHARS_PER_TOKEN - 1);

const IN_TOKENS = { room: Infinity, wideCost: CHARS_PER_TOKEN };
/** Fields whose length says nothing about tokens: image bytes, signatures, and what is not sent. */
const UNCOUNTED = new Set(["data", "signature", "thinkingSignature", "details"]);

/** What one message adds to a request, without its text, so that a session can be streamed. */
export interface Weight {
  /** For each tool result: its size once within its own limit, and whether it is over that. */
  results: { chars: number; cost: number; oversized: boolean }[];
  other: number;
}

/** How much was shortened. */
export interface Shortened {
  /** The number of tool results. */
  results: number;
  /** The characters that those results had. */
  charsBefore: number;
  /** The characters that they have now. */
  charsAfter: number;
}

/** Fits the results of one session, and counts as it goes. */
export interface Fitter {
  counts: Shortened;
  needsCut(weight: Weight): boolean;
  /** Gives a result's content back, itself or shortened. */
  fit(content: unknown): unknown;
}

function costOfStrings(value: unknown): number {
  if (typeof value === "string") return costOf(value, IN_TOKENS);
  if (typeof value !== "object" || value === null) return 0;
  return sum(Object.entries(value).map(([key, v]) => UNCOUNTED.has(key) ? 0 : costOfStrings(v)));
}

/** Weighs the contents of a message's tool results, and all else in it that the model reads. */
export function weigh(contents: unknown[], other: unknown, options: LimitOptions): Weight {
  const results = contents.map(textsOf).map((texts) => {
    const cut = cutBlocks(texts, limitOf(options), {});
    const kept = cut ?? texts;
    return { chars: lengthOf(kept), cost: costOfStrings(kept), oversized: cut !== undefined };
  });
  return { results, other: costOfStrings(other) };
}

/** Weighs a message in the shape that pi and OpenClaw use. */
export function weighMessage(message: unknown, options: LimitOptions): Weight {
  const { role, content, summary, output } = asObject(message);
  if (role === "toolResult") return weigh([content], undefined, options);
  return weigh([], [content, summary, output], options);
}

/** Holds each result to its own limit, and the largest to what lets all of them fit the window. */
export function fitterFor(weights: Weight[], options: LimitOptions): Fitter {
  const window = CHARS_PER_TOKEN *
    (options.contextWindowTokens ?? DEFAULT_LIMITS.contextWindowTokens);
  const free = WHOLE_SESSION * window - sum(weights.map((weight) => weight.other));
  const room = Math.max(ALL_RESULTS.least * window, Math.min(free, ALL_RESULTS.most * window));
  const costs = weights.flatMap((weight) => weight.results.map((result) => result.cost));
  const share = { ...IN_TOKENS, room: Math.max(MIN_CHARS, fairShare(costs, room)) };
  const counts = { results: 0, charsBefore: 0, charsAfter: 0 };
  return {
    counts,
    needsCut: ({ results }) =>
      results.some(({ chars, cost, oversized }) =>
        oversized || chars > share.room || cost > share.room + DENSE_SLACK
      ),
    fit(content) {
      const before = textsOf(content);
      const alone = cutBlocks(before, limitOf(options), {});
      const after = cutBlocks(alone ?? before, share, {}) ?? alone;
      if (after === undefined) return content;
      counts.results++;
      counts.charsBefore += lengthOf(before);
      counts.charsAfter += lengthOf(after);
      return withTexts(content, after);
    },
  };
}

/**
 * Tells whether any `toolResult` message is over its limit, or all are too big together.
 *
 * @example
 * ```ts
 * import { hasOversizedToolResults } from "@hookkit/core";
 * import { assert } from "@std/assert";
 *
 * const result = { role: "toolResult", content: [{ type: "text", text: "x".repeat(230_000) }] };
 * assert(!hasOversizedToolResults([result], { contextWindowTokens: 200_000 }));
 * assert(hasOversizedToolResults([result, result, result], { contextWindowTokens: 200_000 }));
 * ```
 */
export function hasOversizedToolResults(
  messages: readonly unknown[],
  options: LimitOptions = {},
): boolean {
  const weights = messages.map((message) => weighMessage(message, options));
  return weights.some(fitterFor(weights, options).needsCut);
}
