// Pausing to ask the person: when a budget runs short, and at the check-in.

import type { Action } from "../core/decision.ts";
import { type Event, MAIN } from "../core/event.ts";
import { formatUsd } from "../quantity.ts";
import { sumOf } from "../spend/totals.ts";
import { formatAmount } from "./amount.ts";
import { type Budget, hasLimit, isLive, PLAN, SESSION } from "./budget.ts";
import { countersOf, type Ledger, windDown } from "./ledger.ts";
import { figures } from "./notes.ts";
import { type BudgetContext, type BudgetStatus, statusOf } from "./status.ts";
import { raiseOf } from "./user_notes.ts";

type Hold = Extract<Action, { kind: "hold" }>;

/** The key under which every agent waits for the answer. */
export const QUESTION = "question";
export const CHECK_IN = "check-in";

const GO_ON = "Go on";
const WRAP_UP = "Wrap up";
const NEVER = "Don't ask again in this session";

export function dollarsSpent(ledger: Ledger, { settings }: BudgetContext): number {
  return sumOf(countersOf(ledger, SESSION).totals, settings.prices).usd;
}

/** The dollars since the person last typed or answered, once they call for a check-in. */
export function dueCheckIn(ledger: Ledger, context: BudgetContext): number | undefined {
  const { checkIn } = context.settings;
  const hasOwnBudget = context.budgets
    .some((one) => one.configuredAs === undefined && isLive(one, context.now) && hasLimit(one));
  if (!checkIn || !context.attended || hasOwnBudget || ledger.checkIn.answer) return undefined;
  const since = dollarsSpent(ledger, context) - ledger.checkIn.from;
  return since >= checkIn ? since : undefined;
}

/** After "Wrap up" the check-in acts as a budget that has only the last reports left. */
export function wrapUpStatus(ledger: Ledger, context: BudgetContext): BudgetStatus[] {
  if (ledger.checkIn.answer !== "wrap-up") return [];
  const ceiling = context.settings.checkIn || 0;
  const budget: Budget = {
    id: CHECK_IN,
    name: CHECK_IN,
    scope: { ledger: "" },
    unit: "usd",
    ceiling,
    startedAt: 0,
  };
  const spent = dollarsSpent(ledger, context) - ledger.checkIn.from;
  const verdict = { enforce: "all", state: "wind-down", remaining: -Number.MIN_VALUE } as const;
  return [{ ...statusOf(ledger, budget, context), spent, ...verdict }];
}

/** The hold for the open question. There is none once a raise from elsewhere has answered it. */
export function holdForQuestion(
  ledger: Ledger,
  context: BudgetContext,
): Hold | undefined {
  const { asking } = ledger;
  const hold = (text: string, ...options: string[]): Hold => (
    {
      kind: "hold",
      key: QUESTION,
      question: { text: asking?.text ?? text, options, at: asking?.at },
    }
  );
  const since = asking?.budget === CHECK_IN ? dueCheckIn(ledger, context) : undefined;
  if (since !== undefined) {
    const text = `The agents have spent ${formatUsd(since)} since you last typed or answered. ` +
      `Go on for another ${formatUsd(context.settings.checkIn || 0)}?`;
    return hold(text, GO_ON, WRAP_UP, NEVER);
  }
  const budget = askedAbout(ledger, context);
  if (budget === undefined) return undefined;
  const status = statusOf(ledger, budget, context);
  const raise = formatAmount(status.unit, raiseOf(budget));
  return hold(`${figures(status)} Go on for another ${raise}?`, GO_ON, WRAP_UP);
}

/**
 * The agent was let past its tools or its spawn a moment before the question came up. Its request
 * goes out like those in flight, since the host fails an agent that waits here for ten minutes.
 */
export function isUnderWay(event: Event, { agents }: Ledger, { client }: BudgetContext): boolean {
  const agent = agents.find((one) =>
    one.id === event.agent && (one.id !== MAIN || one.client === client)
  );
  if (agent === undefined || agent.stopReason) return false;
  if (event.kind === "step") return agent.unsent > 0;
  return event.kind === "request" && agent.inFlight.length > 0;
}

/** A raise, a new day or week, or the plan's reset gives room, and so settles the question. */
function askedAbout(ledger: Ledger, context: BudgetContext): Budget | undefined {
  const { budget: id, ceiling, at = context.now } = ledger.asking ?? {};
  return context.budgets.find((budget) =>
    budget.id === id && budget.ceiling === ceiling && budget.startedAt <= at &&
    isLive(budget, context.now) && (id !== PLAN || statusOf(ledger, budget, context).state !== "ok")
  );
}

/** The option that an answer stands for, which is never the user's own text. */
export function optionOf(choice: string | undefined): string {
  return choice === GO_ON || choice === NEVER ? choice : WRAP_UP;
}

/** Applies the answer to a draft. Anything but a clear yes, a dismissal too, means "Wrap up". */
export function takeAnswer(
  ledger: Ledger,
  choice: string | undefined,
  context: BudgetContext,
): void {
  const budget = askedAbout(ledger, context);
  if (ledger.asking?.budget === CHECK_IN) {
    ledger.checkIn = choice === GO_ON
      ? { from: dollarsSpent(ledger, context) }
      : { ...ledger.checkIn, answer: choice === NEVER ? "never" : "wrap-up" };
  } else if (budget && choice === GO_ON) {
    ledger.raised = { ...budget, ceiling: budget.ceiling + raiseOf(budget) };
  } else if (budget) windDown(ledger, budget);
  ledger.asking = undefined;
}
