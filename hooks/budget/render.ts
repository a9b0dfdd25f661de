import { NO_CEILING } from "../../lib/budget/budget.ts";
import { describeBudget, statusLine } from "../../lib/budget/notes.ts";
import { addUsage, costOf, KINDS, NO_USAGE, type Usage } from "../../lib/budget/usage.ts";
import { MAIN } from "../../lib/event.ts";
import { formatCount, formatTime } from "../../lib/quantity.ts";
import { table } from "../cli/table.ts";
import type { AgentRow, Report } from "./report.ts";

const BAR_WIDTH = 30;
const MAX_AGENT_ROWS = 25;
const COLOURS = { ok: 32, "wind-down": 33, exhausted: 31 };

export const USAGE_HEADING = ["Input", "Output", "Cache read", "Cache write", "Total"];

export function usageCells(usage: Usage): string[] {
  return [...KINDS.map((kind) => usage[kind]), costOf(usage)].map(formatCount);
}

function bar({ spent, budget, state }: Report): string {
  const filled = Math.min(BAR_WIDTH, Math.round(BAR_WIDTH * spent / budget.ceiling));
  const cells = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
  return Deno.stdout.isTerminal() && !Deno.noColor
    ? `\x1b[${COLOURS[state]}m${cells}\x1b[0m`
    : cells;
}

function agentTable({ agents, usage }: Report): string {
  const largest = agents.toSorted((a, b) =>
    +(b.id === MAIN) - +(a.id === MAIN) || b.total - a.total
  );
  const rest = largest.slice(MAX_AGENT_ROWS);
  const restUsage = rest.reduce((sum, agent) => addUsage(sum, agent.usage), NO_USAGE);
  const row = ({ id, type = "", model = "", running, usage }: AgentRow): string[] => [
    `${id.slice(0, 8)}${running ? " *" : ""}`,
    type.slice(0, 30),
    model.slice(0, 30),
    ...usageCells(usage),
  ];
  return table([
    ["Agent", "Type", "Model", ...USAGE_HEADING],
    ...largest.slice(0, MAX_AGENT_ROWS).map(row),
    ...rest.length > 0 ? [[`${rest.length} more`, "", "", ...usageCells(restUsage)]] : [],
    ["All", "", "", ...usageCells(usage)],
  ], 3);
}

export function renderLine(report: Report): string {
  return `${statusLine(report)}${report.live ? "" : ", ended"}`;
}

export function renderStatus(report: Report): string {
  const { budget, agents, estimated, spent, usage } = report;
  const { endsAt, maxAgents, maxParallel } = budget;
  return [
    `The ${describeBudget(budget)}`,
    `${bar(report)} ${renderLine(report)}`,
    ...endsAt ? [`${report.live ? "Ends" : "Ended"} ${formatTime(endsAt)}.`] : [],
    ...maxAgents ? [`Workers started: ${report.started} of ${maxAgents}.`] : [],
    ...maxParallel ? [`Workers running: ${report.running} of ${maxParallel}.`] : [],
    "",
    agents.length > 0 ? agentTable(report) : "Nothing has been metered yet.",
    ...agents.some(({ running }) => running) ? ["* running"] : [],
    ...estimated > 0 ? [`${formatCount(estimated)} of these are estimated, for compaction.`] : [],
    ...spent !== costOf(usage) ? ["The table has tokens as used; the bar has them weighted."] : [],
  ].join("\n");
}

export function renderJson(report: Report | undefined): string {
  const { budget, spent = 0, state = "ok", usage = NO_USAGE, agents = [] } = report ?? {};
  return JSON.stringify({
    ceiling: budget && budget.ceiling < NO_CEILING ? budget.ceiling : null,
    spent,
    state,
    usage: { total: costOf(usage), ...usage },
    estimated: report?.estimated ?? 0,
    live: report?.live ?? false,
    name: budget?.name,
    agents,
  });
}
