// What the decisions about a spawn, the main agent and a subagent have in common.

import type { Action } from "../core/decision.ts";
import type { Event } from "../core/event.ts";
import type { Activity } from "./activity.ts";
import { countsAs } from "./budget.ts";
import { changeCounters, countersOf, type Ledger } from "./ledger.ts";
import { limitNote } from "./notes.ts";
import { type BudgetContext, type BudgetStatus, priceFor } from "./status.ts";

/** An event in the light of the budgets. `ledger` is a draft in which it has been allowed. */
export interface BudgetCheck extends Activity {
  event: Event;
  ledger: Ledger;
  /** The most urgent first. */
  statuses: BudgetStatus[];
  context: BudgetContext;
  /** The budgets that this decision has found too short to go on. */
  short: BudgetStatus[];
}

export function countAdmitted(ledger: Ledger, context: BudgetContext, admitted: number): void {
  if (admitted === 0) return;
  for (const key of new Set(context.budgets.map(countsAs))) {
    changeCounters(ledger, key, {
      started: Math.max(0, countersOf(ledger, key).started + admitted),
    });
  }
}

/** The budgets that stop subagents, and do not only advise. */
export function enforced({ statuses }: BudgetCheck): BudgetStatus[] {
  return statuses.filter(({ enforce }) => enforce !== "advise");
}

/** The note for the first of `statuses` whose limit on the number of subagents is passed. */
export function passedLimit(
  statuses: BudgetStatus[],
  limit: "maxAgents" | "maxParallel",
): string | undefined {
  const passed = statuses.find(({ budget, started, running }) =>
    (limit === "maxAgents" ? started : running) > (budget[limit] ?? Infinity)
  );
  return passed && limitNote(passed.budget, limit);
}

/** Ends an agent, which then does not send the request that the draft has allowed it. */
export function stop({ agent, event }: BudgetCheck, reason: string): Action[] {
  agent.stopReason = reason;
  if (event.kind !== "tool") agent.inFlight = agent.inFlight.slice(0, -1);
  // A workflow would take any text for the task's result.
  return [{ kind: "stop-agent", text: agent.reportsBy === "workflow" ? "" : reason }];
}

export function tell({ agent }: BudgetCheck, told: "wind-down" | "last", text: string): Action[] {
  Object.assign(agent, { told, toldAfter: agent.requests });
  return [{ kind: "tell-agent", text }];
}

/** The agent has had the request that it was told was its last, and wants another. */
export function wentOn({ agent, event, repeats }: BudgetCheck): boolean {
  if (agent.told !== "last") return false;
  return event.kind === "step" ? !repeats : agent.requests > agent.toldAfter!;
}

/** A request sends at least what the one before it did. */
export function cannotPayForRequest(
  { agent, context }: BudgetCheck,
  status: BudgetStatus,
): boolean {
  const { last, model } = agent;
  const least = last ? priceFor(status.budget, context)({ ...last, output: 0 }, model) : 0;
  return status.state === "exhausted" || status.spent + least > status.budget.ceiling;
}
