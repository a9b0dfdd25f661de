import { printable } from "../../lib/printable.ts";
import { formatCount } from "../../lib/quantity.ts";
import { OTHER } from "../../lib/spend/spend.ts";
import { KINDS } from "../../lib/spend/usage.ts";
import { table } from "../cli/table.ts";
import type { Grouping, Report, Totals } from "./report.ts";

const COLUMNS = 80;
const HEADING = ["Input", "Output", "Cache read", "Cache write", "Total", "Cost"];
const GROUPED_HEADING = ["Input", "Output", "Cached", "Written", "Total", "Cost"];

/** A count to three figures or so: `950`, `12.3k`, `4.56m`. */
function shortCount(count: number): string {
  const rounded = Number(count.toPrecision(3));
  const power = Math.min(3, Math.floor(Math.log10(rounded || 1) / 3));
  return `${rounded / 1000 ** power}${["", "k", "m", "b"][power]}`;
}

function costCell({ usd, lowerBound }: Totals): string {
  const cents = Math.round(Math.abs(usd) * 100);
  const amount = `$${formatCount(Math.floor(cents / 100))}.${String(cents % 100).padStart(2, "0")}`;
  if (cents === 0 && usd > 0 && !lowerBound) return "<$0.01";
  return `${lowerBound ? "≥" : ""}${usd < 0 && cents > 0 ? "-" : ""}${amount}`;
}

function cellsOf(totals: Totals, format: (count: number) => string): string[] {
  return [...[...KINDS, "total" as const].map((kind) => format(totals[kind])), costCell(totals)];
}

/** A folder is known by its end, and an id or a model by its start. */
function shorten(name: string, width: number, by: Grouping): string {
  if (name.length <= width) return name;
  return by === "project" ? `…${name.slice(1 - width)}` : `${name.slice(0, width - 1)}…`;
}

function groupedTable(report: Report, by: Grouping): string {
  const rows = [...report.rows ?? [], { ...report, name: "Total" }];
  const figures = [GROUPED_HEADING, ...rows.map((row) => cellsOf(row, shortCount))];
  const width = COLUMNS - table(figures, 0).indexOf("\n") - 2;
  const names = [by[0].toUpperCase() + by.slice(1), ...rows.map(({ name }) => name)];
  return table(figures.map((cells, row) => [shorten(names[row], width, by), ...cells]), 1);
}

export function render(report: Report, by: Grouping | undefined): string {
  const lines = [
    by ? groupedTable(report, by) : table([HEADING, cellsOf(report, formatCount)], 0),
    "",
    "Costs are at API prices, which is not what a subscription charges.",
  ];
  if (report.rows?.some(({ name }) => name === OTHER)) {
    lines.push(
      `"${OTHER}" is what the host's own total adds, such as compaction and web searches.`,
    );
  }
  if (report.lowerBound) lines.push("≥ marks a lower bound: some requests left no final record.");
  if (report.guessed.length > 0) {
    lines.push("The prices of these models are guesses. Set them in budget.prices:");
    lines.push(...report.guessed.map((model) => `  ${printable(model)}`));
  }
  return lines.join("\n");
}
