// The built-in jobs.

import { decideBudget } from "./budget/decide_budget.ts";
import { emptyLedger, type Ledger } from "./budget/ledger.ts";
import type { BudgetContext } from "./budget/status.ts";
import type { Config } from "./config/defaults.ts";
import type { Hook } from "./core/hook.ts";
import { decideReminder } from "./sentinels/decide_reminder.ts";
import type { Sentinels } from "./sentinels/sentinel.ts";
import { decideTruncation } from "./truncate/decide.ts";

/** What every built-in hook is given. */
export interface Context extends BudgetContext {
  config: Config;
  /** Why the ceiling that the user asked for cannot be read. */
  badBudget?: string;
  /** A report is on its way to wake the main agent, so its stop is not the end. */
  willWake?: boolean;
}

export const budget: Hook<Ledger, Context> = {
  name: "budget",
  decide(event, before = emptyLedger(), context) {
    if (event.kind === "prompt" && event.human && context.badBudget) {
      const text = `hookkit: ${context.badBudget}. The prompt was not sent.`;
      return { actions: [{ kind: "refuse-prompt", text }], state: before };
    }
    const { actions, ledger } = decideBudget(event, before, context);
    return { actions, state: ledger };
  },
};

export const sentinels: Hook<Sentinels, Context> = {
  name: "sentinels",
  events: ["prompt", "command", "tool", "step", "stop"],
  decide(event, before = { set: [] }, { now, can, config, willWake }) {
    const context = { now, can, rules: config.sentinels, willWake };
    const { actions, sentinels } = decideReminder(event, before, context);
    return { actions, state: sentinels };
  },
};

const truncation: Hook<undefined, Context> = {
  name: "truncation",
  events: ["tool"],
  decide(event, state, { config }) {
    if (event.kind !== "tool" || event.output === undefined) return { actions: [], state };
    const { result, contextWindow, atMost, saveAs } = event.output;
    const cut = decideTruncation(result, { ...config.truncate, contextWindow, atMost }, saveAs);
    return { actions: cut ? [cut] : [], state };
  },
};

/** The hooks that still work when the state cannot be used. */
export const STATELESS_HOOKS: Hook<unknown, Context>[] = [truncation];
export const BUILT_IN_HOOKS: Hook<unknown, Context>[] = [budget, sentinels, ...STATELESS_HOOKS];
