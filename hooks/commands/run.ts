import { GIVE_AMOUNT, parseAmount } from "../../lib/budget/amount.ts";
import type { Budget } from "../../lib/budget/budget.ts";
import { spentOfCeiling } from "../../lib/budget/notes.ts";
import type { BudgetStatus } from "../../lib/budget/status.ts";
import { MAIN } from "../../lib/core/event.ts";
import { formatUsd } from "../../lib/quantity.ts";
import { OTHER } from "../../lib/spend/spend.ts";
import { type Tasks, tasksUnder } from "../budget/tasks.ts";
import { refresh, statusAt, viewpointOf, withBudgets } from "../budget/view.ts";
import { parseValue, readArguments, UsageError } from "../cli/arguments.ts";
import { withState } from "../cli/session.ts";
import { withBudget } from "../engine/budgets.ts";
import type { Shared } from "../engine/transaction.ts";
import { variable } from "../folders.ts";

export const help = `Runs a command under a budget that covers every agent below it.

Usage: hookkit run --budget AMOUNT -- COMMAND...

It prints one summary on stderr. It exits as the command does, or with 3 if the budget cut work
short. hookkit must be installed for the agent.

Example:
  hookkit run --budget 5usd -- claude -p "Fix the failing tests"`;

const CUT_SHORT = 3;
const SIGNALS: Deno.Signal[] = Deno.build.os === "windows"
  ? ["SIGINT"]
  : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];

export function run(args: string[]): Promise<number> {
  const dashes = args.indexOf("--");
  const command = dashes < 0 ? [] : args.slice(dashes + 1);
  if (command.length === 0) throw new UsageError("give the command after --");
  if (args[dashes - 1] === "--budget") throw new UsageError(`--budget: ${GIVE_AMOUNT}`);
  const { values } = readArguments(args.slice(0, dashes), { values: ["budget"] });
  const amount = parseValue("--budget", values.budget, parseAmount);
  if (amount === undefined) throw new UsageError("give --budget AMOUNT, such as 5usd");

  return withState("Run this command in a terminal.", async (services) => {
    const [id, { unit, value: ceiling }] = [crypto.randomUUID().slice(0, 8), amount];
    const budget: Budget = {
      id,
      scope: { command: id },
      unit,
      ceiling,
      firstCeiling: ceiling,
      startedAt: Date.now(),
    };
    await withBudgets(services, (shared) => shared.budgets = withBudget(shared.budgets, budget));
    let code: number, status: BudgetStatus;
    const view = viewpointOf(services, undefined);
    try {
      code = await runCommand(command, [variable("HOOKKIT_RUN") ?? [], id].flat().join(" "));
    } finally {
      await refresh(services, undefined, true);
      status = await withBudgets(services, (shared) => {
        // It may have been raised meanwhile. An agent that outlives the command stays under it.
        const latest = shared.budgets.find((one) => one.id === id) ?? budget;
        const ending = { ...latest, endsAt: Date.now() + (hasOpenRuns(shared, id) ? DAY_MS : 0) };
        shared.budgets = withBudget(shared.budgets, ending);
        const settings = view.config.budget.own;
        return statusAt(services, shared, view, { ...ending, settings });
      });
    }
    const tasks = tasksUnder(services, status.budget, view.config.budget.prices);
    const wasCutShort = tasks.notStarted.length > 0 || status.hasWoundDown;
    console.error(`hookkit: ${summary(status, tasks, wasCutShort)}`);
    return wasCutShort ? CUT_SHORT : code;
  });
}

const DAY_MS = 24 * 3_600_000;

function hasOpenRuns({ totals }: Shared, budget: string): boolean {
  return Object.values(totals.runs).some(({ claims }) => claims[budget] !== undefined);
}

async function runCommand([program, ...args]: string[], runs: string): Promise<number> {
  let child: Deno.ChildProcess | undefined;
  // A terminal sends Ctrl-C to the command by itself, and a second one would end an agent.
  const passes = SIGNALS.map((signal) => () => {
    if (signal !== "SIGINT" || !Deno.stdin.isTerminal()) child?.kill(signal);
  });
  // Listening comes first, or an early signal would end us and leave the command running.
  SIGNALS.forEach((signal, index) => Deno.addSignalListener(signal, passes[index]));
  try {
    child = new Deno.Command(program, { args, env: { HOOKKIT_RUN: runs } }).spawn();
    return (await child.status).code;
  } catch (error) {
    const why = error instanceof Deno.errors.NotFound ? "there is no such program" : error;
    throw new Error(`Cannot run ${JSON.stringify(program)}: ${why}`);
  } finally {
    SIGNALS.forEach((signal, index) => Deno.removeSignalListener(signal, passes[index]));
  }
}

function summary(
  status: BudgetStatus,
  { agents, notStarted }: Tasks,
  wasCutShort: boolean,
): string {
  if (agents.length === 0 && !wasCutShort) {
    return "Nothing was metered. If an agent ran, it had no budget: see hookkit doctor.";
  }
  const subagents = agents.filter(({ id }) => id !== MAIN && id !== OTHER);
  const count = (wanted: string): number =>
    subagents.filter(({ outcome }) => outcome === wanted).length;
  const tasks = Object.entries({
    "finished": count("finished"),
    "cut short": count("cut-short"),
    "stopped": count("stopped"),
    "never started": notStarted.length,
  }).flatMap(([name, number]) => number > 0 ? `${number} ${name}` : []);
  return [
    `Spent ${spentOfCeiling(status)}${status.unit === "usd" ? "" : ` (${formatUsd(status.usd)})`}.`,
    tasks.length > 0 && `Tasks: ${tasks.join(", ")}.`,
    wasCutShort && "The budget cut work short.",
  ].filter(Boolean).join(" ");
}
