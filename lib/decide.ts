import type { BudgetContext } from "./budget/case.ts";
import { decideBudget } from "./budget/decide_budget.ts";
import { agentOf, type Ledger } from "./budget/ledger.ts";
import type { Config } from "./config/config.ts";
import type { Action, Event } from "./event.ts";
import type { Gate } from "./features.ts";
import { decideReminder } from "./sentinels/decide_reminder.ts";
import type { Sentinels } from "./sentinels/sentinel.ts";
import { decideTruncation, type ReplaceResult } from "./truncate/decide.ts";

/** What a session remembers. A job whose part is left out is not done. */
export interface State {
  ledger?: Ledger;
  sentinels?: Sentinels;
}

export type Context = Omit<BudgetContext, "settings"> & { config: Config };

/** Shortens the oversized results among events. It needs no state, so it need not wait for any. */
export function decideResults(events: Event[], config: Config, can: Gate): ReplaceResult[] {
  return events.flatMap((event) => {
    if (event.kind !== "tool" || event.output === undefined) return [];
    const { result, contextWindow, atMost, saveAs } = event.output;
    const cut = decideTruncation(result, { ...config.truncate, contextWindow, atMost }, saveAs);
    return cut && can("replaceResult") ? [cut] : [];
  });
}

/** A lead that has given its last reply under a spent budget is not made to go on. */
export function endsForGood(event: Event, ledger: Ledger): boolean {
  return event.kind === "stop" && agentOf(ledger, event.agent).told === "last";
}

/** Takes events through the jobs that keep state, in order. */
export function decide(
  events: Event[],
  { ledger, sentinels }: State,
  context: Context,
): State & { actions: Action[] } {
  const { config, now, can } = context;
  const actions: Action[] = [];
  for (const event of events) {
    if (ledger) {
      const decision = decideBudget(event, ledger, { ...context, settings: config.budget });
      actions.push(...decision.actions);
      ledger = decision.ledger;
    }
    if (sentinels && !(ledger && endsForGood(event, ledger))) {
      const decision = decideReminder(event, sentinels, { now, can, rules: config.sentinels });
      actions.push(...decision.actions);
      sentinels = decision.sentinels;
    }
  }
  return { actions, ledger, sentinels };
}
