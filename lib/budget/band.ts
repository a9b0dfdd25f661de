// The few words in which a budget is shown at a glance.

import { MAIN } from "../core/event.ts";
import { formatUsd } from "../quantity.ts";
import { planLevel } from "../spend/plan.ts";
import { activeSubagents } from "./agents.ts";
import { NO_CEILING } from "./budget.ts";
import type { Ledger } from "./ledger.ts";
import { spentOfCeiling } from "./notes.ts";
import { dollarsSpent } from "./question.ts";
import { type BudgetContext, type BudgetStatus, statusesOf } from "./status.ts";
import { formatAmount } from "./amount.ts";

export function barOf({ spent, budget }: BudgetStatus, width: number): string {
  const filled = Math.max(0, Math.min(width, Math.round(width * spent / budget.ceiling)));
  return "█".repeat(filled) + "░".repeat(width - filled);
}

export function statusLine(status: BudgetStatus): string {
  const { budget: { ceiling }, spent, state, unit } = status;
  if (ceiling === NO_CEILING) return `${formatAmount(unit, spent)} tokens, no ceiling`;
  const percent = unit === "plan" ? "" : ` (${Math.floor(100 * spent / ceiling)}%)`;
  return `${spentOfCeiling(status)}${percent}, ${state}`;
}

/** At most two lines, while a budget applies or subagents run. */
export function bandOf(ledger: Ledger, context: BudgetContext): string[] {
  const [status] = statusesOf(ledger, context);
  const running = activeSubagents(ledger, context.now).length;
  const waiting = ledger.agents.filter((one) => one.id !== MAIN && one.status === "waiting").length;
  if (status === undefined && running + waiting === 0) return [];

  const level = planLevel(context.plan ?? [], context.now);
  const usd = formatUsd(status?.usd ?? dollarsSpent(ledger, context));
  const money = [
    status && `${barOf(status, 12)} ${statusLine(status).replace(/, ok$/, "")}`,
    status?.unit !== "usd" && usd,
    level !== undefined && `plan ${Math.round(level)}%`,
  ].filter(Boolean).join(" · ");
  if (running + waiting === 0) return [money];
  return [money, `subagents: ${running} running, ${waiting} waiting, ${ledger.done ?? 0} done`];
}
