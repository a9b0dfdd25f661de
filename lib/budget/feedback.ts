import { formatAmount, type Unit } from "./amount.ts";

/** What decides whether a finishing subagent is asked to repeat its report. */
export interface FeedbackQuestion {
  /** The user opted in. */
  enabled: boolean;
  /** The host can continue a finishing subagent without an error. */
  supported: boolean;
  state: "ok" | "wind-down" | "exhausted";
  /** This subagent has been asked already, or is answering another hook. */
  asked: boolean;
  /** What is left after every reserve, and the expected cost of the extra request. */
  room: number;
  cost: number;
}

/**
 * Tells whether to ask a finishing subagent to repeat its report with the wind-down line added.
 *
 * @example
 * ```ts
 * import { decideSubagentFeedback } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const worker = { enabled: true, supported: true, asked: false, room: 9000, cost: 5000 };
 * assertEquals(decideSubagentFeedback({ ...worker, state: "wind-down" }), true);
 * assertEquals(decideSubagentFeedback({ ...worker, state: "ok" }), false);
 * ```
 */
export function decideSubagentFeedback(question: FeedbackQuestion): boolean {
  const { enabled, supported, state, asked, room, cost } = question;
  return enabled && supported && state !== "ok" && !asked && cost <= room;
}

/**
 * Words that request. The subagent's answer replaces its report, so it must repeat the report whole.
 *
 * @example
 * ```ts
 * import { renderSubagentFeedback } from "@hookkit/core";
 * import { assertStringIncludes } from "@std/assert";
 *
 * assertStringIncludes(renderSubagentFeedback({ spent: 910, ceiling: 1000 }), "910 of 1,000");
 * ```
 */
export function renderSubagentFeedback(
  { spent, ceiling, unit = "tokens" }: { spent: number; ceiling: number; unit?: Unit },
): string {
  return "[hookkit] Call no tools. Repeat your report in full, unchanged, and add this last line:\n" +
    `${unit === "tokens" ? "Token budget" : "The budget"}: ${formatAmount(unit, spent)} of ` +
    `${formatAmount(unit, ceiling)} used; start no more subagents.`;
}
