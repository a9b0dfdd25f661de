// The built-in jobs.

import { decideBudget } from "./budget/decide_budget.ts";
import { type Agent, emptyLedger, type Ledger } from "./budget/ledger.ts";
import type { BudgetContext } from "./budget/status.ts";
import type { Config } from "./config/defaults.ts";
import { MAIN } from "./core/event.ts";
import type { Hook, Outcome } from "./core/hook.ts";
import { loops } from "./loops/loops.ts";
import { asBuiltIn } from "./own/built_in.ts";
import { decideRevival } from "./recover/revive.ts";
import { decideReminder } from "./sentinels/decide_reminder.ts";
import type { Sentinels } from "./sentinels/sentinel.ts";
import {
  type AgentContext,
  keyOf,
  stepOf,
  trackContext,
  withoutEnded,
} from "./truncate/agent_context.ts";
import { decideStepResult } from "./truncate/decide_step.ts";

/** What every built-in hook is given. */
export interface Context extends BudgetContext {
  config: Config;
  /** Why the ceiling that the user asked for cannot be read. */
  badBudget?: string;
  /** The folder that the session was started in. */
  project?: string;
  /** The ledger's agents before this call. Left out when the state cannot be used. */
  agents?: Agent[];
}

export const budget: Hook<Ledger, Context> = {
  name: "budget",
  decide(event, before = emptyLedger(), context) {
    if (event.kind === "prompt" && event.human && context.badBudget) {
      const text = `hookkit: ${context.badBudget}. The prompt was not sent.`;
      return { actions: [{ kind: "refuse-prompt", text }], state: before };
    }
    if (["response", "compacted", "unheard-step"].includes(event.kind)) {
      return { actions: [], state: before };
    }
    const { actions, ledger } = decideBudget(event, before, context);
    return { actions, state: ledger };
  },
};

export const sentinels: Hook<Sentinels, Context> = {
  name: "sentinels",
  events: ["prompt", "command", "tool", "step", "stop"],
  decide(event, before = { set: [] }, { now, can, config, project, client, agents }) {
    const main = agents?.find((agent) => agent.id === MAIN && agent.client === client);
    const willWake = Boolean(main?.wakeUps || main?.hasWorkflowNews);
    const context = { now, can, rules: config.sentinels, project, willWake };
    const { actions, sentinels } = decideReminder(event, before, context);
    return { actions, state: sentinels };
  },
};

const truncation: Hook<Record<string, AgentContext>, Context> = {
  name: "truncation",
  events: ["prompt", "response", "tool", "step", "compacted", "stop"],
  decide(event, before = {}, { config, client, agents = [] }) {
    const key = keyOf({ id: event.agent, client });
    const agent = agents.find((one) => keyOf(one) === key);
    const known = trackContext(before[key] ?? {}, event, agent);
    let outcome: Outcome<AgentContext> = { actions: [], state: known };
    if (event.kind === "tool") {
      outcome = decideStepResult(event, known, stepOf(known, agent), config.truncate);
    }
    if (event.kind === "compacted" && agent) outcome = decideRevival(event, known, agent);
    return { ...outcome, state: { ...withoutEnded(before, agents), [key]: outcome.state } };
  },
};

const loopBreaker = asBuiltIn(loops, ({ config }: Context) => config.loops);

/** The hooks that still work when the state cannot be used. */
export const STATELESS_HOOKS: Hook<unknown, Context>[] = [truncation];
/** The budget follows the cut, so that it forecasts from what the model will get. */
export const BUILT_IN_HOOKS: Hook<unknown, Context>[] = [
  ...STATELESS_HOOKS,
  budget,
  sentinels,
  loopBreaker,
];
