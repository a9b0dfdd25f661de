// Joins a run's ledger to the budgets that cover it, and to the other runs under them.

import { LOST_AFTER_MS } from "../../lib/budget/agents.ts";
import {
  type Budget,
  countsAs,
  isLive,
  isShared,
  type Place,
  PLAN,
} from "../../lib/budget/budget.ts";
import { budgetsOf } from "../../lib/budget/configured.ts";
import { changeCounters, countersOf, type Ledger } from "../../lib/budget/ledger.ts";
import { recordSpend } from "../../lib/budget/record_spend.ts";
import { type BudgetContext, claimOf, type Peers } from "../../lib/budget/status.ts";
import type { Config } from "../../lib/config/defaults.ts";
import type { HostName } from "../../lib/core/features.ts";
import { followPlan, type PlanReading } from "../../lib/spend/plan.ts";
import type { OpenRun } from "../store/records.ts";
import { placeOf } from "../store/runs.ts";
import { share, sharedCounters } from "../store/totals.ts";
import type { Services } from "./services.ts";
import type { Shared, Transaction } from "./transaction.ts";

export function budgetsAt(
  { clock }: Services,
  stored: Budget[],
  place: Place,
  config: Config,
): Budget[] {
  return budgetsOf(stored, place, config.budget, (period) => clock.startOf(period, clock.now()));
}

/** Gives the stored budgets with a new or changed one among them. */
export function withBudget(stored: Budget[], budget: Budget): Budget[] {
  const key = ({ id, scope }: Budget): string => JSON.stringify([id, scope]);
  const same = stored.find((other) => key(other) === key(budget));
  // What the configuration lends to a budget is not stored with it.
  const kept = {
    ...budget,
    settings: same ? same.settings : budget.configuredAs ? undefined : budget.settings,
  };
  return [...stored.filter((other) => other !== same), kept];
}

/** What a dead host process held is free at once. */
export function isAbandoned({ isAlive, clock }: Services, { at, pids }: OpenRun): boolean {
  return clock.now() - at > LOST_AFTER_MS || (pids.length > 0 && !pids.some(isAlive));
}

/** Counts the transaction's facts, and gives the budgets that cover its run. */
export function countFacts(
  { services, run, facts }: Transaction,
  { budgets: stored, totals }: Shared,
  config: Config,
  client?: string,
): Budget[] {
  const budgets = budgetsAt(services, stored, placeOf(run), config);
  for (const budget of budgets.filter(isShared)) sharedCounters(services.store, totals, budget);
  share(totals, run, facts);
  run.ledger = recordSpend(run.ledger, facts, budgets.filter((one) => !isShared(one)), client);
  return budgets;
}

/** Keeps a host's readings of its plan, for each budget that is counted in points of it. */
export function countPlan(
  { run, now }: Transaction,
  { totals }: Shared,
  budgets: Budget[],
  host: HostName,
  readings: PlanReading[],
): void {
  const current = readings.filter(({ resetsAt }) => resetsAt > now);
  if (current.length === 0) return;
  totals.plans[host] = current;
  for (
    const budget of budgets.filter((one) =>
      one.unit === "plan" && one.id !== PLAN && isLive(one, now)
    )
  ) {
    const counters = isShared(budget)
      ? totals.budgets[budget.id]
      : countersOf(run.ledger, countsAs(budget));
    const plan = followPlan(counters.plan ?? [], host, current);
    if (isShared(budget)) counters.plan = plan;
    else changeCounters(run.ledger, countsAs(budget), { plan });
  }
}

/** What the runs other than this one have counted, and still claim, under each shared budget. */
export function peersOf(
  services: Services,
  { totals }: Shared,
  budgets: Budget[],
  own: { id: string; ledger: Ledger },
): Record<string, Peers> {
  const others = Object.entries(totals.runs).filter(([id, open]) =>
    id !== own.id && Object.keys(open.claims).length > 0 && !isAbandoned(services, open)
  );
  return Object.fromEntries(
    budgets.filter(isShared).map((budget) => {
      const counters = sharedCounters(services.store, totals, budget);
      const claims = others.flatMap(([, { claims }]) => claims[budget.id] ?? []);
      const sum = (field: "reserve" | "toFinish" | "running"): number =>
        claims.reduce((total, claim) => total + claim[field], 0);
      const started = counters.started - countersOf(own.ledger, budget.id).started;
      const needs = { reserve: sum("reserve"), toFinish: sum("toFinish"), running: sum("running") };
      return [budget.id, { ...counters, started, ...needs }];
    }),
  );
}

/** Shows the other runs what this one has started and still needs. `before` is its old ledger. */
export function publish(
  { run, now }: Transaction,
  shared: Shared,
  before: Ledger,
  context: BudgetContext,
): void {
  const { ledger } = run;
  const claims: OpenRun["claims"] = {};
  for (const budget of context.budgets.filter((one) => isShared(one) && isLive(one, now))) {
    const counters = shared.totals.budgets[budget.id];
    const [was, is] = [countersOf(before, budget.id), countersOf(ledger, budget.id)];
    counters.started += is.started - was.started;
    if (is.woundDown !== was.woundDown) counters.woundDown = is.woundDown;
    const claim = claimOf(ledger, budget, context);
    if (claim.reserve + claim.running > 0) claims[budget.id] = claim;
  }
  const pids = Object.keys(run.clients).filter((pid) => run.clients[pid].isLasting);
  // To the minute, so that most events leave the totals as they are and need not write them.
  Object.assign(shared.totals.runs[run.id], { at: now - now % 60_000, pids, claims });
  if (ledger.raised) shared.budgets = withBudget(shared.budgets, ledger.raised);
  ledger.raised = undefined;
}
