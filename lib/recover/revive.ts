// Revival in the turn: the last resort once the host has tried to compact.

import type { Agent } from "../budget/ledger.ts";
import { type Event, MAIN } from "../core/event.ts";
import type { Outcome } from "../core/hook.ts";
import { formatCount } from "../quantity.ts";
import { contextOf } from "../spend/usage.ts";
import {
  type AgentContext,
  tokensSent,
  USUAL_OVERHEAD_TOKENS,
  windowOf,
} from "../truncate/agent_context.ts";
import { fitMessages } from "./fit.ts";

/**
 * A request that should have fitted was refused, as behind a gateway, and the host does not pass
 * on the limit that the refusal named. There is one try, so the guess is low.
 */
function guessWindow(known: AgentContext, refusedTokens: number): number {
  const guess = Math.min(windowOf(known) / 4, refusedTokens / 2);
  return Math.floor(Math.max(known.largestAnswered ?? 0, guess));
}

/**
 * Shortens a conversation that is too long, once a turn. Even a compaction that worked can leave
 * it so, since the host keeps the latest results whole.
 */
export function decideRevival(
  { messages, failed }: Extract<Event, { kind: "compacted" }>,
  known: AgentContext,
  agent: Agent,
): Outcome<AgentContext> {
  const unchanged = { actions: [], state: known };
  const sent = tokensSent(agent);
  const isOverWindow = sent > windowOf(known);
  const wasTooLong = known.isUnanswered || (failed && isOverWindow);
  if (messages === undefined || !wasTooLong || known.revivedFor) return unchanged;

  const contextWindowTokens = isOverWindow ? windowOf(known) : guessWindow(known, sent);
  const overheadTokens = Math.min(
    USUAL_OVERHEAD_TOKENS,
    agent.first ? contextOf(agent.first) : Infinity,
  );
  const fitted = fitMessages(messages, { contextWindowTokens, overheadTokens });
  const shorter = fitted.messages.map((one, index) => one === messages[index] ? undefined : one);
  if (!shorter.some(Boolean)) return unchanged;

  const whose = agent.id === MAIN ? "The conversation" : "A subagent's conversation";
  const omitted = formatCount(fitted.charsBefore - fitted.charsAfter);
  const text = `hookkit: ${whose} was too long, and compacting did not mend that. ` +
    `${omitted} characters were left out so that it can go on. The transcript keeps the originals.`;
  return {
    actions: [{ kind: "replace-messages", messages: shorter }, { kind: "tell-user", text }],
    state: { ...known, revivedFor: contextWindowTokens },
  };
}
