// What the user reads: what is spent, what is kept back for whom, and the command that raises it.

import { formatUsd } from "../quantity.ts";
import { typedAmount } from "./amount.ts";
import { type Budget, isConfigured, PLAN } from "./budget.ts";
import { figures } from "./notes.ts";
import type { BudgetContext, BudgetStatus } from "./status.ts";

/** By how much "Go on" raises a budget: as much again as it first had. */
export function raiseOf({ id, ceiling, configuredAs, firstCeiling }: Budget): number {
  return id === PLAN
    ? Math.max(1, 100 - ceiling)
    : Math.min(ceiling, firstCeiling ?? configuredAs ?? ceiling);
}

function howToRaise({ budget, unit }: BudgetStatus, context: BudgetContext): string {
  const { command = "hookkit budget" } = context;
  const name = "all" in budget.scope && isConfigured(budget) ? ` --name ${budget.id}` : "";
  return `To go on: ${command} set +${typedAmount(unit, raiseOf(budget))}${name}`;
}

export function stateNote(status: BudgetStatus, subagents: number, context: BudgetContext): string {
  const keptFor = subagents === 0
    ? "the main agent's last reply"
    : subagents === 1
    ? "1 subagent's report and the main agent's reply"
    : `${subagents} subagents' reports and the main agent's reply`;
  const kept = status.state === "exhausted" ? "" : ` The rest is kept for ${keptFor}.`;
  return `hookkit: ${figures(status)}${kept} ${howToRaise(status, context)}`;
}

export function stoppedNote(status: BudgetStatus, context: BudgetContext): string {
  return `hookkit: ${figures(status)} The main agent was stopped. ${howToRaise(status, context)}`;
}

export function promptRefusedNote(status: BudgetStatus, context: BudgetContext): string {
  return `hookkit: ${figures(status)} The prompt was not sent. ${howToRaise(status, context)}`;
}

export function checkInNote(usd: number, { command = "hookkit budget" }: BudgetContext): string {
  return `hookkit: The agents have spent ${formatUsd(usd)} since you last typed, and go on. ` +
    `To set a ceiling: ${command} start 20usd`;
}
