import { type Budget, CONFIGURED, isLive, NO_CEILING } from "../../lib/budget/budget.ts";
import { describeBudget } from "../../lib/budget/notes.ts";
import { printable } from "../../lib/printable.ts";
import { formatCount, parseCount, parseDuration } from "../../lib/quantity.ts";
import { renderJson, renderLine, renderStatus } from "../budget/render.ts";
import { budgetsInView, currentReport, type Report, reportOn } from "../budget/report.ts";
import { parseValue, readArguments, runAction, UsageError } from "../cli/arguments.ts";
import { chosenSession, warnIfUnseen, withState } from "../cli/session.ts";
import { table } from "../cli/table.ts";
import { loadConfig } from "../config.ts";
import { realFolder } from "../files.ts";
import { loadBudgets, saveBudgets } from "../state/budgets.ts";
import type { StoredBudget } from "../state/records.ts";
import { listSessions } from "../state/sessions.ts";

export const help = `Holds an agent and its subagents to a number of tokens.

Usage: hookkit budget start TOKENS [--name TEXT] [--for DURATION] [--max-agents N]
                                   [--max-parallel N] [--session ID]
       hookkit budget status [--json | --line] [--check] [--session ID]
       hookkit budget set [+]TOKENS [--session ID]
       hookkit budget end [--session ID]
       hookkit budget list

In an agent's shell, or with --session, a budget covers that session. In a plain terminal it
covers every session in this folder and below. --check exits 1 if the budget wound down, or if
nothing was metered.

Example:
  hookkit budget start 20m --max-parallel 8`;

const INSTEAD = "The user can run this command in a terminal, or set a budget in .hookkit.jsonc.";
/** A request in the middle of a coding session, mostly cache reads. */
const USUAL_REQUEST = 50_000;

export function run(args: string[]): number {
  return runAction(args, { start, status, set, end, list });
}

function print(text: string): number {
  console.log(text);
  return 0;
}

/** Runs `work` on the stored budgets, and refuses to take a damaged file for none. */
function withBudgets<T>(work: (stored: StoredBudget[]) => T): T {
  return withState(INSTEAD, () => {
    const { stored, problem } = loadBudgets();
    if (problem) throw new Error(problem);
    return work(stored);
  });
}

function tokensIn(text: string | undefined): number {
  const tokens = parseValue("TOKENS", text, parseCount);
  if (tokens === undefined) throw new UsageError("say how many TOKENS, such as 20m");
  return tokens;
}

function start(args: string[]): number {
  const { words, values } = readArguments(args, {
    words: 1,
    values: ["name", "for", "max-agents", "max-parallel", "session"],
  });
  const ceiling = tokensIn(words[0]);
  const duration = parseValue("--for", values.for, parseDuration);
  if (duration === 0) throw new UsageError("--for must be longer than 0");
  const maxAgents = parseValue("--max-agents", values["max-agents"], parseCount);
  const maxParallel = parseValue("--max-parallel", values["max-parallel"], parseCount);

  return withState(INSTEAD, () => {
    const session = chosenSession(values.session);
    const folder = realFolder(Deno.cwd());
    const { config, problems } = loadConfig(session?.project || folder);
    const [{ stored }, sessions, startedAt] = [loadBudgets(), listSessions(), Date.now()];
    const others = budgetsInView(session, stored, sessions)
      .filter((other) => other.id !== CONFIGURED && isLive(other, startedAt));
    const budget: StoredBudget = {
      id: crypto.randomUUID().slice(0, 8),
      name: values.name,
      scope: session ? { ledger: session.account } : { folder },
      ceiling,
      startedAt,
      endsAt: duration && startedAt + duration,
      maxAgents: maxAgents ?? config.budget.maxAgents,
      maxParallel: maxParallel ?? config.budget.maxParallel,
      members: session ? { [session.account]: null } : {},
    };
    saveBudgets([...stored, budget]);

    const { requestCost = USUAL_REQUEST } = reportOn(budget, sessions);
    const requests = formatCount(Math.ceil(ceiling / requestCost));
    print(`Started the ${describeBudget(budget)}: ${formatCount(ceiling)} tokens.`);
    print(
      `That buys about ${requests} requests of ${
        formatCount(requestCost)
      }: each counts its context.`,
    );
    for (const other of others) {
      print(`The ${describeBudget(other)} holds too: the tightest decides.`);
    }
    if (config.budget.enforce === "advise") {
      problems.push('"enforce" is "advise", so nothing is stopped');
    }
    for (const problem of problems) console.error(`hookkit: ${printable(problem)}`);
    if (session) warnIfUnseen(session);
    return 0;
  });
}

function status(args: string[]): number {
  const { values, switches } = readArguments(args, {
    values: ["session"],
    switches: ["json", "line", "check"],
  });
  if (switches.json && switches.line) throw new UsageError("choose one of --json and --line");
  const report = withBudgets((stored) => currentReport(chosenSession(values.session), stored));
  if (switches.json) print(renderJson(report));
  else if (report) print(switches.line ? renderLine(report) : renderStatus(report));
  else if (!switches.line) print("No budget here. Start one with: hookkit budget start 20m");

  if (!switches.check) return 0;
  if (!report?.agents.length) throw new Error("Check failed: nothing was metered");
  if (report.state !== "ok") throw new Error(`Check failed: the budget's state is ${report.state}`);
  return 0;
}

/** Changes the budget that `status` shows. A configured one is stored from then on. */
function amend(
  flag: string | undefined,
  change: (report: Report) => Partial<StoredBudget>,
): Report {
  return withBudgets((stored) => {
    const session = chosenSession(flag);
    const report = currentReport(session, stored);
    const isMistyped = flag && !session?.seen && report && "folder" in report.budget.scope;
    if (isMistyped) throw new Error(`No session ${JSON.stringify(flag)} is known`);
    if (!report?.live) throw new Error("No budget is running here: see hookkit budget list");
    const members = Object.fromEntries(Object.keys(report.shares).map((id) => [id, null]));
    const amended = { members, ...report.budget, ...change(report) };
    const key = ({ id, scope }: Budget): string => JSON.stringify([id, scope]);
    saveBudgets([...stored.filter((other) => key(other) !== key(amended)), amended]);
    return reportOn(amended, listSessions());
  });
}

function set(args: string[]): number {
  const { words: [amount], values } = readArguments(args, { words: 1, values: ["session"] });
  const tokens = tokensIn(amount?.replace(/^\+/, ""));
  const report = amend(values.session, ({ budget, spent }) => {
    const base = budget.ceiling === NO_CEILING ? spent : budget.ceiling;
    return { ceiling: amount.startsWith("+") ? base + tokens : tokens };
  });
  return print(`Set the ${describeBudget(report.budget)}: ${renderLine(report)}.`);
}

function end(args: string[]): number {
  const { values } = readArguments(args, { values: ["session"] });
  const report = amend(
    values.session,
    ({ shares }) => ({ endsAt: Date.now(), members: shares }),
  );
  return print(`Ended the ${describeBudget(report.budget)}: ${renderLine(report)}.`);
}

function list(args: string[]): number {
  readArguments(args, {});
  return withBudgets((stored) => {
    const sessions = listSessions();
    const inView = budgetsInView(chosenSession(undefined), stored, sessions);
    const rows: string[][] = [];
    for (const budget of new Set<Budget>([...stored, ...inView])) {
      const { scope, name = budget.id === CONFIGURED ? "(configured)" : "" } = budget;
      const covered = "folder" in scope ? scope.folder : `session ${scope.ledger}`;
      rows.push([covered, name, renderLine(reportOn(budget, sessions))]);
    }
    return print(
      rows.length > 0 ? table([["Scope", "Name", "Status"], ...rows], 3) : "No budgets.",
    );
  });
}
