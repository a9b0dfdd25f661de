import type { Gate } from "../core/features.ts";
import { type OwnPrices, priceOf } from "../prices/price.ts";
import { planLevel, type PlanReading, pointsUsed } from "../spend/plan.ts";
import { type Sum, sumOf } from "../spend/totals.ts";
import { costOf } from "../spend/usage.ts";
import { workingSubagents } from "./agents.ts";
import type { Unit } from "./amount.ts";
import { type Budget, type BudgetSettings, countsAs, hasLimit, isLive, PLAN } from "./budget.ts";
import { type Needs, needsOf } from "./forecast.ts";
import { type Counters, countersOf, hasWoundDown, type Ledger } from "./ledger.ts";
import type { Price } from "./request.ts";

/** A plan moves in whole points, and the last reports may take one or two. */
const PLAN_POINTS_KEPT = 2;
/** No request has a price in points, so the last replies begin one whole point below the ceiling. */
const PLAN_RESERVE = { points: 1.5, share: 0.25 };
/**
 * Subagents whose requests cannot be refused go on until they read a note, so a margin is added to
 * their reserve. It is capped by a share of the spend, or the first guesses would refuse spawns.
 * Dollars are harder to foresee, since long answers and lost caches weigh most in them.
 */
const LATE_NOTE_MARGIN = { ofReserve: 0.5, ofSpent: { tokens: 0.15, usd: 0.35 } };

/** What a run asks of a budget that it shares. */
export interface Claim extends Needs {
  /** Subagents that take up a slot. */
  running: number;
}

/** The other runs under one budget: what they have counted, and what they still need. */
export interface Peers extends Claim, Counters {}

/** What a budget decision needs besides the event and the ledger. */
export interface BudgetContext {
  /** Epoch milliseconds. */
  now: number;
  /** The budgets that cover the run. */
  budgets: Budget[];
  /** By budget id. */
  peers?: Record<string, Peers>;
  settings: BudgetSettings & { prices?: OwnPrices; checkIn?: number | false };
  can: Gate;
  /** A person is at the keyboard. */
  attended: boolean;
  /** The host raises `request` events and obeys `stop-agent` on them. */
  gatesRequests?: boolean;
  /** The host obeys `hold`, and raises the event again later. */
  canHold?: boolean;
  /** The user opted in to feedback for finishing subagents. */
  feedback?: boolean;
  /** Tells the main agents apart where two processes spend on one ledger. */
  client?: string;
  /** The latest readings of the plan. */
  plan?: PlanReading[];
  /** How the user types a budget command here. Default: `hookkit budget`. */
  command?: string;
}

export type BudgetState = "ok" | "wind-down" | "exhausted";

/** How a budget stands, over all its runs. Amounts are in its unit. */
export interface BudgetStatus extends Claim, Sum {
  budget: Budget;
  unit: Unit;
  enforce: NonNullable<BudgetSettings["enforce"]>;
  spent: number;
  /** What is left once every reserve is paid for. */
  remaining: number;
  /** What is left until everyone is told to report. */
  untilWindDown: number;
  started: number;
  /** Somebody has been told, refused or stopped for it. */
  hasWoundDown: boolean;
  /** As it was decided. A forecast alone does not change it. */
  state: BudgetState;
}

export function priceFor(budget: Budget, { settings }: Pick<BudgetContext, "settings">): Price {
  const { weights } = { ...settings, ...budget.settings };
  if (budget.unit === "plan") return () => 0;
  if (budget.unit === "usd") {
    return (usage, model, long) => priceOf({ usage, model, long }, settings.prices);
  }
  return (usage) => costOf(usage, weights);
}

export function claimOf(ledger: Ledger, budget: Budget, context: BudgetContext): Claim {
  const needs = needsOf(
    ledger,
    context.now,
    priceFor(budget, context),
    context.can("replaceResult"),
  );
  return { ...needs, running: workingSubagents(ledger, context.now).length };
}

function lateNoteMargin(
  claim: Claim,
  unit: "tokens" | "usd",
  spent: number,
  context: BudgetContext,
): number {
  if (claim.running === 0 || context.gatesRequests) return 0;
  const { ofReserve, ofSpent } = LATE_NOTE_MARGIN;
  return Math.min(ofReserve * claim.reserve, ofSpent[unit] * spent);
}

export function statusOf(ledger: Ledger, budget: Budget, context: BudgetContext): BudgetStatus {
  const { unit = "tokens", ceiling } = budget;
  const { windDownAt, weights, enforce = "all" } = { ...context.settings, ...budget.settings };
  const own = countersOf(ledger, countsAs(budget));
  const peers = context.peers?.[budget.id];
  const sum = sumOf([...own.totals, ...peers?.totals ?? []], context.settings.prices);
  const spent = unit === "usd"
    ? sum.usd
    : unit === "tokens"
    ? Math.round(costOf(sum.usage, weights))
    : budget.id === PLAN
    ? planLevel(context.plan ?? [], context.now) ?? 0
    : pointsUsed((peers ?? own).plan ?? []);

  const claim = claimOf(ledger, budget, context);
  const reserve = unit === "plan"
    ? Math.min(PLAN_RESERVE.points, ceiling * PLAN_RESERVE.share)
    : claim.reserve + lateNoteMargin(claim, unit, spent, context) + (peers?.reserve ?? 0);
  const windsDownFrom = budget.id === PLAN ? ceiling - PLAN_POINTS_KEPT : ceiling * windDownAt;
  const isLow = spent >= windsDownFrom || (hasWoundDown(ledger, budget) && budget.id !== PLAN);
  return {
    ...sum,
    budget,
    unit,
    enforce,
    spent,
    reserve,
    toFinish: claim.toFinish + (peers?.toFinish ?? 0),
    running: claim.running + (peers?.running ?? 0),
    started: own.started + (peers?.started ?? 0),
    remaining: ceiling - spent - reserve,
    untilWindDown: windsDownFrom - spent,
    hasWoundDown: hasWoundDown(ledger, budget),
    state: spent >= ceiling ? "exhausted" : isLow ? "wind-down" : "ok",
  };
}

const SEVERITY = { ok: 0, "wind-down": 1, exhausted: 2 };

/** Orders statuses so that the one that decides is first: the worst state, then the least left. */
export function byUrgency(a: BudgetStatus, b: BudgetStatus): number {
  return SEVERITY[b.state] - SEVERITY[a.state] ||
    a.remaining / a.budget.ceiling - b.remaining / b.budget.ceiling;
}

/** How each budget that limits the run stands, the most urgent first. */
export function statusesOf(ledger: Ledger, context: BudgetContext): BudgetStatus[] {
  return context.budgets.filter((budget) => isLive(budget, context.now) && hasLimit(budget))
    .map((budget) => statusOf(ledger, budget, context)).sort(byUrgency);
}

/** Nothing more may be begun: the rest is needed for reports, or wind-down is due. */
export function isShort({ remaining, untilWindDown }: BudgetStatus): boolean {
  return remaining < 0 || untilWindDown <= 0;
}
