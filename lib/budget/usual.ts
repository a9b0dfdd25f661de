import { MAIN } from "../core/event.ts";
import { addUsage, contextOf, type Counts, NO_USAGE } from "../spend/usage.ts";
import { sum } from "../truncate/limit.ts";
import type { Ledger } from "./ledger.ts";

/** What the subagents so far have shown, for those that have shown nothing yet. */
export interface Usual {
  /** The mean of their first requests, and the largest, with its model. */
  opening: Counts;
  largestOpening: Counts;
  model?: string;
  drift?: number;
  /** The tokens of the largest report, and of a middling one. */
  report?: number;
  middlingReport?: number;
}

export function usualOf({ agents }: Ledger): Usual {
  const subagents = agents.filter(({ id }) => id !== MAIN);
  const opened = subagents.filter(({ first }) => first);
  const usual: Usual = { opening: NO_USAGE, largestOpening: NO_USAGE };
  // A new subagent starts from an empty context, as the main agent once did.
  const examples = opened.length > 0 ? opened : agents.filter(({ first }) => first);
  for (const { first = NO_USAGE, model } of examples) {
    usual.opening = addUsage(usual.opening, first, 1 / examples.length);
    if (contextOf(first) > contextOf(usual.largestOpening)) {
      Object.assign(usual, { largestOpening: first, model });
    }
  }

  const reports: number[] = [];
  for (const { drift, last, status } of subagents) {
    if (drift !== undefined) usual.drift = Math.max(usual.drift ?? 0, drift);
    if (last && (status === "finished" || status === "cut-short")) reports.push(last.output);
  }
  if (reports.length > 0) {
    usual.report = Math.max(...reports);
    usual.middlingReport = sum(reports) / reports.length;
  }
  return usual;
}
