import { busySlots } from "./activity.ts";
import type { Budget, BudgetSettings } from "./budget.ts";
import { reserveOf } from "./forecast.ts";
import { type Ledger, type Tally, tallyOf } from "./ledger.ts";
import { addUsage, costOf, NO_USAGE, type Usage } from "./usage.ts";

/** One session's part in a budget. */
export interface Share extends Tally {
  usage: Usage;
  /** Workers running or about to. */
  running: number;
  /** What it still needs in order to finish cleanly. */
  reserve: number;
}

/** How a budget stands, over all its sessions. */
export interface Standing extends Share {
  budget: Budget;
  spent: number;
  /** What is left once every reserve is paid for. */
  room: number;
  state: "ok" | "wind-down" | "exhausted";
}

export function shareOf(ledger: Ledger, budgetId: string, now: number): Share {
  let usage = NO_USAGE;
  for (const { spent } of ledger.agents) {
    if (spent[budgetId]) usage = addUsage(usage, spent[budgetId]);
  }
  const needs = { running: busySlots(ledger, now), reserve: reserveOf(ledger, now) };
  return { ...tallyOf(ledger, budgetId), usage, ...needs };
}

export function standingOf(budget: Budget, shares: Share[], settings: BudgetSettings): Standing {
  const sum = (field: "started" | "estimated" | "running" | "reserve"): number =>
    shares.reduce((total, share) => total + share[field], 0);
  const usage = shares.reduce((total, share) => addUsage(total, share.usage), NO_USAGE);
  const spent = Math.round(costOf(usage, settings.weights));
  const reserve = sum("reserve");
  const room = budget.ceiling - spent - reserve;
  const windingDown = spent >= budget.ceiling * settings.windDownAt || room < 0 ||
    shares.some((share) => (share.woundDownAt ?? 0) >= budget.ceiling);
  const state = spent >= budget.ceiling ? "exhausted" : windingDown ? "wind-down" : "ok";
  const counts = { started: sum("started"), estimated: sum("estimated"), running: sum("running") };
  return { budget, usage, spent, reserve, room, state, ...counts };
}

const SEVERITY = { ok: 0, "wind-down": 1, exhausted: 2 };

/** The standing that decides among several: the worst state, then the least room. */
export function tightest<T extends Standing>(standings: T[]): T {
  return standings.toSorted((a, b) => SEVERITY[b.state] - SEVERITY[a.state] || a.room - b.room)[0];
}
