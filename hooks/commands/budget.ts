import { type Amount, formatAmount, GIVE_AMOUNT, parseAmount } from "../../lib/budget/amount.ts";
import { type Budget, isConfigured, isLive, NO_CEILING } from "../../lib/budget/budget.ts";
import { describeBudget } from "../../lib/budget/notes.ts";
import type { BudgetStatus } from "../../lib/budget/status.ts";
import { MAIN } from "../../lib/core/event.ts";
import { printable } from "../../lib/printable.ts";
import { countOf, formatCount, parseCount, parseDuration } from "../../lib/quantity.ts";
import { costOf } from "../../lib/spend/usage.ts";
import { renderJson, renderLine, renderStatus } from "../budget/render.ts";
import { tasksUnder } from "../budget/tasks.ts";
import {
  latestSessionHere,
  refresh,
  statusAt,
  statusesInView,
  viewpointOf,
  withBudgets,
} from "../budget/view.ts";
import { oneOf, parseValue, readArguments, runAction, UsageError } from "../cli/arguments.ts";
import { chosenSession, warnIfUnseen, withState } from "../cli/session.ts";
import { table } from "../cli/table.ts";
import { budgetsAt, withBudget } from "../engine/budgets.ts";
import type { Services } from "../engine/services.ts";
import { withShared } from "../engine/transaction.ts";
import { listRuns, newRun, sessionIn } from "../store/runs.ts";

export const help = `Holds an agent and its subagents to dollars, tokens or a part of your plan.

Usage: hookkit budget start AMOUNT [--name TEXT] [--for DURATION] [--every day|week]
           [--enforce advise|workers|all] [--max-agents N] [--max-parallel N] [--session ID]
       hookkit budget status [--json | --line] [--check] [--name NAME] [--session ID]
       hookkit budget set [+]AMOUNT [--name NAME] [--session ID]
       hookkit budget end [--name NAME] [--session ID]
       hookkit budget list

An AMOUNT is 20usd, 20m (tokens), or 30% (of the plan's five-hour window).
In an agent's shell, or with --session, a budget covers that session. In a plain terminal it
covers every session in this folder and below. --check exits 1 if the budget wound down, or if
nothing was metered.

Example:
  hookkit budget start 20usd --max-parallel 8`;

const INSTEAD = "The user can run this command in a terminal, or set a budget in .hookkit.jsonc.";
/** A request in the middle of a coding session, mostly cache reads. */
const USUAL_REQUEST = 50_000;
const UNIT_NAMES = { tokens: "tokens", usd: "dollars", plan: "percent of the plan" };

export function run(args: string[]): Promise<number> {
  return withState(
    INSTEAD,
    (services) => runAction(args, { start, status, set, end, list }, services),
  );
}

function print(text: string): number {
  console.log(text);
  return 0;
}

function amountIn(text: string | undefined): Amount {
  const amount = parseValue("AMOUNT", text, parseAmount);
  if (amount === undefined) throw new UsageError(GIVE_AMOUNT);
  return amount;
}

async function start(args: string[], services: Services): Promise<number> {
  const { words, values } = readArguments(args, {
    words: 1,
    values: ["name", "for", "every", "enforce", "max-agents", "max-parallel", "session"],
  });
  const { unit, value: ceiling } = amountIn(words[0]);
  const duration = parseValue("--for", values.for, parseDuration);
  if (duration === 0) throw new UsageError("--for must be longer than 0");
  const every = parseValue("--every", values.every, oneOf(["day", "week"] as const));
  const enforce = parseValue(
    "--enforce",
    values.enforce,
    oneOf(["advise", "workers", "all"] as const),
  );
  const session = chosenSession(services, values.session);
  if (every && unit === "plan") throw new UsageError("--every needs dollars or tokens");
  const { place, config, run = newRun("") } = viewpointOf(services, session);
  const startedAt = Date.now();
  const budget: Budget = {
    id: crypto.randomUUID().slice(0, 8),
    name: values.name,
    // Each period is counted anew from the journals, which only a shared budget is.
    scope: session === undefined || every ? { folder: place.folders[0] } : { ledger: place.ledger },
    unit,
    ceiling,
    firstCeiling: ceiling,
    startedAt,
    endsAt: duration && startedAt + duration,
    every,
    maxAgents: parseValue("--max-agents", values["max-agents"], parseCount),
    maxParallel: parseValue("--max-parallel", values["max-parallel"], parseCount),
    settings: enforce && { enforce },
  };
  const others = await withShared(services, (shared) => {
    const inView = statusesInView(services, shared, session);
    shared.budgets = withBudget(shared.budgets, budget);
    return inView.filter((other) => isLive(other.budget, startedAt));
  });

  print(
    `Started the ${describeBudget(budget)}: ${formatAmount(unit, ceiling)}${
      unit === "tokens" ? " tokens" : ""
    }.`,
  );
  if (unit === "tokens") {
    const { last } = run.ledger.agents.find(({ id }) => id === MAIN) ?? {};
    const size = last ? costOf(last) : USUAL_REQUEST;
    const requests = countOf(Math.ceil(ceiling / size), "request");
    print(`That buys about ${requests} of ${formatCount(size)}: each counts its context.`);
  }
  for (const other of others) {
    print(`The ${describeBudget(other.budget)} holds too: the tightest decides.`);
  }
  const { problems } = services.loadConfig(place.folders[0], undefined);
  if ((enforce ?? config.budget.own?.enforce) === "advise") {
    problems.push('"enforce" is "advise", so nothing is stopped');
  }
  for (const problem of problems) console.error(`hookkit: ${printable(problem)}`);
  if (session) warnIfUnseen(sessionIn(run, session));
  return 0;
}

function named(statuses: BudgetStatus[], name: string | undefined): BudgetStatus[] {
  const found = statuses.filter(({ budget }) => name === undefined || budget.name === name);
  if (found.length > 0 || name === undefined) return found;
  throw new Error(`No budget here is named ${JSON.stringify(name)}: see hookkit budget list`);
}

async function status(args: string[], services: Services): Promise<number> {
  const { values, switches } = readArguments(args, {
    values: ["session", "name"],
    switches: ["json", "line", "check"],
  });
  if (switches.json && switches.line) throw new UsageError("choose one of --json and --line");
  const session = chosenSession(services, values.session);
  await refresh(services, session ?? latestSessionHere(services), !switches.line);
  const statuses = named(
    await withBudgets(services, (shared) => statusesInView(services, shared, session)),
    values.name,
  );
  const [first] = statuses;
  if (!switches.line) {
    const { prices } = viewpointOf(services, undefined).config.budget;
    const tasks = first
      ? tasksUnder(services, first.budget, prices)
      : { agents: [], notStarted: [] };
    if (switches.json) print(renderJson(statuses, tasks));
    else if (first) print(renderStatus(statuses, tasks));
    else print("No budget here. Start one with: hookkit budget start 20usd");
  } else if (first) print(renderLine(first));

  if (!switches.check) return 0;
  if (!first || costOf(first.usage) === 0) throw new Error("Check failed: nothing was metered");
  if (first.state !== "ok") throw new Error(`Check failed: the budget's state is ${first.state}`);
  return 0;
}

/** Changes the first budget in view that `fits`. A configured one is stored from then on. */
async function amend(
  services: Services,
  flags: { session?: string; name?: string },
  choose: (statuses: BudgetStatus[]) => Budget,
): Promise<BudgetStatus> {
  const session = chosenSession(services, flags.session);
  await refresh(services, session ?? latestSessionHere(services), true);
  return withBudgets(services, (shared) => {
    const live = named(statusesInView(services, shared, session), flags.name)
      .filter(({ budget }) => isLive(budget, Date.now()));
    if (live.length === 0) throw new Error("No budget is running here: see hookkit budget list");
    const budget = choose(live);
    const view = viewpointOf(services, session ?? latestSessionHere(services));
    const isMistyped = flags.session && !view.run?.folders.length && !("ledger" in budget.scope);
    if (isMistyped) throw new Error(`No session ${JSON.stringify(flags.session)} is known`);
    shared.budgets = withBudget(shared.budgets, budget);
    return statusAt(services, shared, view, budget);
  });
}

async function set(args: string[], services: Services): Promise<number> {
  const { words: [text], values } = readArguments(args, { words: 1, values: ["session", "name"] });
  const { unit, value } = amountIn(text?.replace(/^\+/, ""));
  const status = await amend(services, values, (statuses) => {
    const { budget, spent = 0 } = statuses.find((status) => status.unit === unit) ?? {};
    if (budget === undefined) {
      throw new Error(
        `Cannot set ${JSON.stringify(text)}: the budget here is in ${UNIT_NAMES[statuses[0].unit]}`,
      );
    }
    const base = budget.ceiling === NO_CEILING ? spent : budget.ceiling;
    return { ...budget, ceiling: text.startsWith("+") ? base + value : value };
  });
  return print(`Set the ${describeBudget(status.budget)}: ${renderLine(status)}.`);
}

async function end(args: string[], services: Services): Promise<number> {
  const { values } = readArguments(args, { values: ["session", "name"] });
  const status = await amend(
    services,
    values,
    ([{ budget }]) => ({ ...budget, endsAt: Date.now() }),
  );
  return print(`Ended the ${describeBudget(status.budget)}: ${renderLine(status)}.`);
}

async function list(args: string[], services: Services): Promise<number> {
  readArguments(args, {});
  await refresh(services, undefined, true);
  const runs = new Map([...listRuns(services.store)].map((run) => [run.id, run]));
  const rows = await withBudgets(services, (shared) => {
    const { config } = viewpointOf(services, undefined);
    const started = shared.budgets.filter((budget) => !isConfigured(budget)).map((stored) => {
      const { scope } = stored;
      const ledger = "ledger" in scope ? scope.ledger : "";
      const place = {
        ledger,
        folders: "folder" in scope ? [scope.folder] : [],
        commands: "command" in scope ? [scope.command] : [],
      };
      const [budget] = budgetsAt(services, [stored], place, config);
      return statusAt(services, shared, { place, config, run: runs.get(ledger) }, budget);
    });
    const configured = statusesInView(services, shared, chosenSession(services, undefined))
      .filter(({ budget }) => isConfigured(budget));
    return [...started, ...configured].map((status) => {
      const { scope, name = "" } = status.budget;
      const [[kind, what]] = Object.entries(scope);
      const covered = {
        folder: what,
        ledger: `session ${what}`,
        command: "hookkit run",
        all: "all sessions",
      }[kind];
      return [String(covered), name, renderLine(status)];
    });
  });
  return print(rows.length > 0 ? table([["Scope", "Name", "Status"], ...rows], 3) : "No budgets.");
}
