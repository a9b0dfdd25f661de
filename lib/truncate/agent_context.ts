// How full each agent's context is, from the ledger's counts and the events since.

import { hasEnded } from "../budget/agents.ts";
import type { Agent } from "../budget/ledger.ts";
import { contextWindowOf } from "../context_window.ts";
import type { Event } from "../core/event.ts";
import { contextOf } from "../spend/usage.ts";
import { sum } from "./limit.ts";
import type { Step } from "./step.ts";

/** The instructions and tool definitions of a request that nobody has measured. */
export const USUAL_OVERHEAD_TOKENS = 30_000;

/** What is remembered of one agent beside the ledger. Plain JSON. */
export interface AgentContext extends Pick<Step, "calls" | "given"> {
  /** The lines from which its latest notices said to read on. */
  offered?: number[];
  /** The model that `window` and `largestAnswered` are about. */
  model?: string;
  /** As the host gave it. */
  window?: number;
  largestAnswered?: number;
  /** How many of its requests were counted when the host last compacted it. */
  compactedAfter?: number;
  /** Its latest request got no answer. */
  isUnanswered?: boolean;
  /** The window that its conversation was shortened to in this turn. */
  revivedFor?: number;
}

/** Notes what an event tells of its agent's context. */
export function trackContext(before: AgentContext, event: Event, agent?: Agent): AgentContext {
  const { model, last, requests } = agent ?? {};
  const known = { ...before, model };
  if (before.model !== undefined && before.model !== model) {
    known.window = known.largestAnswered = undefined;
  }
  if (last) known.largestAnswered = Math.max(known.largestAnswered ?? 0, contextOf(last));

  const newStep = { calls: undefined, given: undefined, isUnanswered: undefined };
  switch (event.kind) {
    case "prompt":
      return { ...known, ...newStep, revivedFor: undefined };
    case "step":
      return { ...known, ...newStep };
    case "response": {
      const { calls, contextWindow: window = known.window } = event;
      return { ...known, window, calls, isUnanswered: calls === undefined };
    }
    case "tool":
      return { ...known, window: event.output?.contextWindow ?? known.window };
    case "compacted":
      return event.failed ? known : { ...known, compactedAfter: requests };
    default:
      return known;
  }
}

export function windowOf({ model, window, largestAnswered = 0, revivedFor }: AgentContext): number {
  return Math.max(largestAnswered, revivedFor ?? window ?? contextWindowOf(model, largestAnswered));
}

/** The size of the agent's latest request and its answer. Tools start before either is counted. */
export function tokensSent({ last, inFlight }: Agent): number {
  return (last ? contextOf(last) + last.output : USUAL_OVERHEAD_TOKENS) + sum(inFlight);
}

/** The step that an agent is in. Of one that the ledger does not know, only its window counts. */
export function stepOf(known: AgentContext, agent?: Agent): Step {
  const contextWindowTokens = windowOf(known);
  const sent = agent ? tokensSent(agent) : 0;
  const isOutdated = known.compactedAfter === agent?.requests;
  const contextTokens = isOutdated ? Math.min(sent, contextWindowTokens / 2) : sent;
  return { contextTokens, contextWindowTokens, calls: known.calls, given: known.given };
}

/** A session that is open twice has two main agents. */
export function keyOf({ id, client }: Pick<Agent, "id" | "client">): string {
  return `${id} ${client}`;
}

export function withoutEnded(
  contexts: Record<string, AgentContext>,
  agents: Agent[],
): Record<string, AgentContext> {
  const live = new Set(agents.filter((agent) => !hasEnded(agent)).map(keyOf));
  return Object.fromEntries(Object.entries(contexts).filter(([key]) => live.has(key)));
}
