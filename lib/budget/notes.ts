// What a model reads. It never says how to lift a budget.

import { printable } from "../printable.ts";
import { countOf } from "../quantity.ts";
import { formatAmount } from "./amount.ts";
import type { Budget } from "./budget.ts";
import type { AgentStatus, Ledger } from "./ledger.ts";
import type { BudgetStatus } from "./status.ts";

const MAX_TASKS_NAMED = 50;

/** Names a budget by what it covers. */
export function describeBudget({ id, name, scope, every }: Budget): string {
  if ("all" in scope) return `${id} budget`;
  const label = name === undefined || id.startsWith(name) ? "" : ` "${name}"`;
  const covered = "folder" in scope
    ? scope.folder
    : "command" in scope
    ? "this run"
    : "this session";
  const period = every === undefined ? "" : every === "day" ? "daily " : "weekly ";
  return printable(`${period}budget${label} for ${covered}`);
}

/** Such as `$11.00 of $20.00`, or `950 of 1,000 tokens`. */
export function spentOfCeiling({ budget, unit, spent }: BudgetStatus): string {
  const name = { tokens: " tokens", usd: "", plan: " of the plan" }[unit];
  return `${formatAmount(unit, spent)} of ${formatAmount(unit, budget.ceiling)}${name}`;
}

export function figures(status: BudgetStatus): string {
  if (status.budget.id === "check-in") {
    return "At the budget's check-in, the user chose to wrap up.";
  }
  const verdict = status.state === "exhausted" ? "is spent" : "is running out";
  return `The ${describeBudget(status.budget)} ${verdict}: ${spentOfCeiling(status)} used.`;
}

function note(instruction: string): (status: BudgetStatus) => string {
  return (status) => `[hookkit] ${figures(status)} ${instruction}`;
}

export const NOTES = {
  windDown: note(
    "Wind down: start no more subagents or workflows, collect what is running, and finish.",
  ),
  lastReply: note("This is your last reply: call no tools, and sum up what is done and not."),
  mainStopped: note("The run was stopped."),
  reportNow: note(
    'Report now and do no more work. Begin with "Cut short", then say what you have and what is left.',
  ),
  turnedAway: note("This task was not done: its subagent was turned away."),
  subagentStopped: note("This task was not finished: its subagent was stopped."),
  spawnRefused: note("Nothing was started. Finish with what you have."),
};

export function limitNote(budget: Budget, limit: "maxAgents" | "maxParallel"): string {
  const advice = limit === "maxAgents"
    ? "in all, and that is used up. Start no more."
    : "at a time. Wait for one to finish before starting another.";
  const allowed = countOf(budget[limit]!, "subagent");
  return `[hookkit] The ${describeBudget(budget)} allows ${allowed} ${advice}`;
}

/** For a subagent that cannot be kept from its first request. */
export function giveUpNote(reason: string): string {
  return `${reason} Call no tools, and reply only that this task was not done.`;
}

export function reopenedNote(resume: string | undefined): string {
  return "[hookkit] The budget has room again. You may start subagents." +
    (resume ? ` To run the workflow's tasks that never started, call ${resume}.` : "");
}

const UNDONE: [AgentStatus, string][] = [
  ["not-started", "Tasks that never started"],
  ["stopped", "Tasks that were stopped with no report"],
  [
    "cut-short",
    "Tasks that were cut short, though they look done and a resume will not rerun them",
  ],
];

export function undoneNote(undone: Ledger["undone"]): string {
  const lists = UNDONE.flatMap(([status, title]) => {
    const tasks = undone.filter((one) => one.status === status).map(({ task }) => task);
    const more = tasks.length - MAX_TASKS_NAMED;
    const named = [...tasks.slice(0, MAX_TASKS_NAMED), ...more > 0 ? [`and ${more} more`] : []];
    return tasks.length > 0 ? `${title} (${tasks.length}): ${named.join("; ")}.` : [];
  });
  return ["[hookkit] The budget kept some work from finishing.", ...lists].join("\n");
}

export function resultsNote(results: string): string {
  return `[hookkit] The budget cut the workflow short. These results of its subagents were not passed on:` +
    `\n${results}`.replaceAll("\n", "\n  ");
}
