import { barOf, statusLine } from "../../lib/budget/band.ts";
import { isLive, NO_CEILING } from "../../lib/budget/budget.ts";
import { describeBudget } from "../../lib/budget/notes.ts";
import type { BudgetStatus } from "../../lib/budget/status.ts";
import { MAIN } from "../../lib/core/event.ts";
import { formatCount, formatTime, formatUsd } from "../../lib/quantity.ts";
import { OTHER } from "../../lib/spend/spend.ts";
import { costOf, NO_USAGE, usageJson } from "../../lib/spend/usage.ts";
import { table } from "../cli/table.ts";
import { variable } from "../folders.ts";
import type { AgentRow, Tasks } from "./tasks.ts";

const BAR_WIDTH = 20;
const MAX_ROWS = 25;
/** What a task's row needs beside its name. */
const FIGURES_WIDTH = 33;
const COLOURS = { ok: 32, "wind-down": 33, exhausted: 31 };
const NAMES = new Map([[MAIN, "Main agent"], [OTHER, "Other: searches, retries"]]);

export function renderLine(status: BudgetStatus): string {
  return `${statusLine(status)}${isLive(status.budget, Date.now()) ? "" : ", ended"}`;
}

function renderBudget(status: BudgetStatus): string[] {
  const { budget, state } = status;
  const { startedAt, endsAt, maxAgents, maxParallel } = budget;
  const cells = barOf(status, BAR_WIDTH);
  const bar = Deno.stdout.isTerminal() && !Deno.noColor
    ? `\x1b[${COLOURS[state]}m${cells}\x1b[0m`
    : cells;
  const facts = [
    startedAt > 0 && `Since ${formatTime(startedAt)}.`,
    endsAt && `${isLive(budget, Date.now()) ? "Ends" : "Ended"} ${formatTime(endsAt)}.`,
    maxAgents && `Started: ${status.started} of ${maxAgents}.`,
    maxParallel && `Running: ${status.running} of ${maxParallel}.`,
  ].filter(Boolean).join(" ");
  return [`The ${describeBudget(budget)}`, `${bar} ${renderLine(status)}`, ...facts ? [facts] : []];
}

/** Tasks often differ only at one end. */
function shorten(text: string, width: number): string {
  return text.length > width
    ? `${text.slice(0, width / 2)}…${text.slice(1 - width / 2)}`.toWellFormed()
    : text;
}

function taskTable(agents: AgentRow[], width: number): string {
  const largest = agents.toSorted((a, b) =>
    +(b.id === MAIN) - +(a.id === MAIN) || b.usd - a.usd || b.total - a.total
  );
  const sumRow = (name: string, some: AgentRow[], outcome = ""): string[] => [
    shorten(name, width - FIGURES_WIDTH),
    outcome,
    formatCount(some.reduce((sum, { total }) => sum + total, 0)),
    formatUsd(some.reduce((sum, { usd }) => sum + usd, 0)),
  ];
  const hasMany = new Set(agents.map(({ session }) => session)).size > 1;
  const nameOf = ({ id, session, task, type = "subagent" }: AgentRow): string =>
    id === MAIN && hasMany
      ? `Main agent of ${session.slice(0, 8)}`
      : NAMES.get(id) ?? task ?? `${type} ${id.slice(0, 8)}`;
  const rest = largest.slice(MAX_ROWS);
  return table([
    ["Task", "Outcome", "Tokens", "Cost"],
    ...largest.slice(0, MAX_ROWS)
      .map((agent) => sumRow(nameOf(agent), [agent], agent.id === OTHER ? "" : agent.outcome)),
    ...rest.length > 0 ? [sumRow(`${rest.length} more`, rest)] : [],
    sumRow("All", agents),
  ], 2);
}

/** All the budgets that apply, and the tasks under the first. */
export function renderStatus(statuses: BudgetStatus[], { agents, notStarted }: Tasks): string {
  const [{ estimated, unpriced, usage, unit, spent }] = statuses;
  const width = Math.max(50, Math.min(76, Number(variable("COLUMNS")) || Infinity));
  const unstarted = notStarted.slice(0, MAX_ROWS).map((task) => ["", shorten(task, width - 2)]);
  if (notStarted.length > MAX_ROWS) {
    unstarted.push(["", `and ${notStarted.length - MAX_ROWS} more`]);
  }
  return [
    ...statuses.flatMap((status) => [...renderBudget(status), ""]),
    agents.length > 0 ? taskTable(agents, width) : "Nothing has been metered yet.",
    notStarted.length > 0 && `Never started (${notStarted.length}):\n${table(unstarted, 2)}`,
    estimated > 0 &&
    `${formatCount(estimated)} of these tokens are estimated, until the host gives its total.`,
    unpriced > 0 &&
    `${formatCount(unpriced)} of these tokens are unpriced: their model is not known.`,
    usage.unfinished && `A lower bound: ${usage.unfinished} of the requests have no final record.`,
    unit === "tokens" && spent !== costOf(usage) &&
    "The table has tokens as used; the bar has them weighted.",
    agents.length > 0 && "Dollars are list prices, also on a subscription.",
  ].filter((line) => typeof line === "string").join("\n");
}

function jsonOf(status: BudgetStatus | undefined): object {
  const { budget, unit = "tokens", spent = 0, state = "ok", usd = 0 } = status ?? {};
  const ceiling = budget && budget.ceiling < NO_CEILING ? budget.ceiling : null;
  return {
    name: budget?.name,
    unit,
    ceiling,
    spent,
    usd,
    state,
    live: !!budget && isLive(budget, Date.now()),
  };
}

export function renderJson(statuses: BudgetStatus[], tasks: Tasks): string {
  const { usage = NO_USAGE, estimated = 0, unpriced = 0 } = statuses[0] ?? {};
  const counts = {
    usage: usageJson(usage),
    estimated,
    unpriced,
    lowerBound: Boolean(statuses[0]?.usage.unfinished),
  };
  return JSON.stringify({
    ...jsonOf(statuses[0]),
    ...counts,
    budgets: statuses.map(jsonOf),
    ...tasks,
  });
}
