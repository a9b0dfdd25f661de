import { sizesInRefusal } from "../context_window.ts";
import { asObject, asText, messageOf } from "../json.ts";
import type { LimitOptions } from "../truncate/limit.ts";
import { planRecovery, type RecoveryPlan } from "./tree.ts";

/** How providers word it. A rate limit also speaks of too many tokens, so that phrase is not here. */
const OVERFLOW =
  /(prompt|input) (is )?too long|request_too_large|maximum (context|prompt) length|context.(length|window).exceed|exceeds? (the )?(available )?context|input token count.{0,40}exceeds/i;

function isContextOverflow(error: unknown): boolean {
  const { message, code } = asObject(error);
  return [error, message, code].some((text) => OVERFLOW.test(asText(text) ?? ""));
}

/** What a host lends to `withOverflowRecovery`, with the limits of its model. */
export interface OverflowOptions extends LimitOptions {
  /** Compacts the session. It has failed if it throws or gives `false`. */
  compact(): unknown;
  /** All the session's entries, in the order they were written. */
  entries(): readonly unknown[] | Promise<readonly unknown[]>;
  /** Appends the plan's entries, all or none, and makes the last one the leaf. */
  branch(plan: RecoveryPlan): unknown;
  /** Tells a context overflow from other errors. The default knows the common wordings. */
  isOverflow?(error: unknown): boolean;
  /** Hears what `compact` threw. */
  onCompactError?(error: unknown): void;
}

async function compacts(options: OverflowOptions): Promise<boolean> {
  try {
    return await options.compact() !== false;
  } catch (error) {
    options.onCompactError?.(error);
    return false;
  }
}

/**
 * Sends a request, and after a context overflow compacts and sends it again. If that does not help
 * and something can be shortened, it branches with that done and tries once more; otherwise it
 * throws the first error. `send` must build its request from the session each time.
 *
 * @example
 * ```ts
 * import { withOverflowRecovery } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const message = { role: "toolResult", content: "x".repeat(900_000) };
 * const session: unknown[] = [{ type: "message", id: "a1", parentId: null, message }];
 * const send = () => {
 *   if (JSON.stringify(session.at(-1)).length > 800_000) throw new Error("prompt is too long");
 *   return "an answer";
 * };
 * const answer = await withOverflowRecovery(send, {
 *   contextWindowTokens: 200_000,
 *   compact: () => false,
 *   entries: () => session,
 *   branch: (plan) => session.push(...plan.entries),
 * });
 * assertEquals(answer, "an answer");
 * ```
 */
export async function withOverflowRecovery<T>(
  send: () => T | Promise<T>,
  options: OverflowOptions,
): Promise<T> {
  async function attempt(): Promise<{ answer: T } | { overflow: unknown }> {
    try {
      return { answer: await send() };
    } catch (error) {
      if (!(options.isOverflow ? options.isOverflow(error) : isContextOverflow(error))) throw error;
      return { overflow: error };
    }
  }

  const first = await attempt();
  if ("answer" in first) return first.answer;
  const second = await compacts(options) ? await attempt() : first;
  if ("answer" in second) return second.answer;
  // A gateway's window can be smaller than the model's.
  const stated = sizesInRefusal(messageOf(second.overflow))?.window;
  const contextWindowTokens = stated && Math.min(stated, options.contextWindowTokens ?? stated);
  const limits = contextWindowTokens ? { ...options, contextWindowTokens } : options;
  const plan = planRecovery(await options.entries(), limits);
  if (plan === undefined) throw first.overflow;
  await options.branch(plan);
  return await send();
}
