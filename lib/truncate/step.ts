import { countLineEnds } from "./boundary.ts";
import { textsOf, truncateToolResult } from "./content.ts";
import type { ToolResult } from "./decide.ts";
import {
  CHARS_PER_TOKEN,
  costOfTexts,
  DEFAULT_LIMITS,
  fairShare,
  type LimitOptions,
  sum,
  windowFor,
} from "./limit.ts";

/** The rest is for the answer, or for a request to compact. */
const USABLE_WINDOW = 0.95;
/** Fewer than the usual four, since code is dense and a step that overflows ends the session. */
const CHARS_PER_FREE_TOKEN = 3;
const LEAST_FOR_STEP = 8_000;
/** A result this small is never cut. */
const LEAST_FOR_RESULT = 1_000;
/** What is kept back for each result that is known to be coming. */
const KEPT_FOR_CALL = 8_000;
/** How many calls to be ready for when the host does not say. */
const MAX_CALLS = 48;

/** One agent's step: a request, and the results of the calls in its answer. */
export interface Step {
  /** The tokens of the last request, cached ones included, and of its answer. */
  contextTokens: number;
  /** The size of the model's context window. Default: 200,000. */
  contextWindowTokens?: number;
  /** How many tools the answer called, if that is known. */
  calls?: number;
  /** What the step's results have had so far. Dense text counts for more than its length. */
  given?: { results: number; chars: number };
}

function charsLeft(step: Step): number {
  const window = step.contextWindowTokens ?? DEFAULT_LIMITS.contextWindowTokens;
  const free = CHARS_PER_FREE_TOKEN * (USABLE_WINDOW * window - step.contextTokens);
  return Math.max(LEAST_FOR_STEP, free) - (step.given?.chars ?? 0);
}

/** The most characters for the next result of a step whose results arrive one by one. */
export function roomForResult(step: Step): number {
  const { results = 0, chars = 0 } = step.given ?? {};
  const left = charsLeft(step);
  const toCome = Math.max(0, (step.calls ?? MAX_CALLS) - results - 1);
  const keptBack = toCome * (step.calls === undefined ? LEAST_FOR_RESULT : KEPT_FOR_CALL);
  // Most results are small, so an equal share would cut a large one for nothing.
  const generous = Math.min(left / 2, left - keptBack);
  const equal = left / (toCome + 1);
  const firstCome = step.calls === undefined ? LEAST_FOR_STEP - chars : 0;
  return Math.floor(Math.max(generous, equal, firstCome, LEAST_FOR_RESULT));
}

function withOneMore(step: Step, cost: number): Step {
  const { results = 0, chars = 0 } = step.given ?? {};
  return { ...step, given: { results: results + 1, chars: chars + cost } };
}

/** The step once the model has been given `result`, or `texts` in its place. */
export function afterResult(step: Step, result: ToolResult, texts = result.texts): Step {
  let cost = costOfTexts(texts);
  if (result.kind === "read") {
    const lines = sum(texts.map(countLineEnds)) + 1;
    cost += lines * `${result.firstLine + lines}\t`.length;
  }
  return withOneMore(step, cost);
}

/** The step after a result that no hook can cut, such as an error or a subagent's report. */
export function afterUncutResult(step: Step, tokens: number): Step {
  return withOneMore(step, tokens * CHARS_PER_TOKEN);
}

/**
 * Fits the tool results of one step into what is left of the window, each also within its own
 * limit. The largest are cut to one size, and the others are returned themselves.
 *
 * @example
 * ```ts
 * import { truncateStepResults } from "@hookkit/core";
 * import { assert, assertEquals } from "@std/assert";
 *
 * const results = [90_000, 500, 90_000].map((size) => ({ content: "x".repeat(size) }));
 * const fitted = truncateStepResults(results, { contextTokens: 170_000 });
 * assert(fitted[0].content.length < 30_000);
 * assertEquals(fitted[1], results[1]);
 * ```
 */
export function truncateStepResults<M extends { content?: unknown }>(
  results: readonly M[],
  options: LimitOptions & { contextTokens: number },
): M[] {
  const alone = results.map((result) => truncateToolResult(result, options));
  const costs = alone.map(({ content }) => costOfTexts(textsOf(content)));
  const share = Math.max(LEAST_FOR_RESULT, fairShare(costs, charsLeft(options)));
  if (share === Infinity) return alone;
  const limit = { contextShare: 1, contextWindowTokens: windowFor(share, 1), maxChars: Infinity };
  return alone.map((result) => truncateToolResult(result, limit));
}
