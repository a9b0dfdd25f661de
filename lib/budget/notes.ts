// Text for a model never says how to lift a budget. Text for the user does.

import { printable } from "../printable.ts";
import { formatCount, formatTime } from "../quantity.ts";
import { type Budget, NO_CEILING } from "./budget.ts";
import type { Standing } from "./standing.ts";

const MAX_TASKS_NAMED = 50;

/** Names a budget by its scope and start. */
export function describeBudget({ name, scope, startedAt }: Budget): string {
  const label = name === undefined ? "" : ` "${name}"`;
  const covered = "folder" in scope ? scope.folder : "this session";
  const start = startedAt === 0 ? "its start" : formatTime(startedAt);
  return printable(`token budget${label} for ${covered} (since ${start})`);
}

function figures({ budget, spent, state }: Standing): string {
  const verdict = state === "exhausted" ? "is spent" : "is running out";
  return `The ${describeBudget(budget)} ${verdict}: ` +
    `${formatCount(spent)} of ${formatCount(budget.ceiling)} used.`;
}

function note(instruction: string): (standing: Standing) => string {
  return (standing) => `[hookkit] ${figures(standing)} ${instruction}`;
}

type Situation =
  | "leadWindDown"
  | "leadLastRequest"
  | "leadStopped"
  | "workerWindDown"
  | "workerTooLate"
  | "workerStopped"
  | "dispatchRefused";

export const NOTES: Record<Situation, (standing: Standing) => string> = {
  leadWindDown: note(
    "Wind down: start no more subagents or workflows, collect what is running, and finish.",
  ),
  leadLastRequest: note("This is your last reply: call no tools, and sum up what is done and not."),
  leadStopped: note("The run was stopped."),
  workerWindDown: note("Hand in now: do no more work, and report what you have and what is left."),
  workerTooLate: note("This task was not done: its worker was turned away."),
  workerStopped: note("This task was not finished: its worker was stopped."),
  dispatchRefused: note("Nothing was started. Finish with what you have."),
};

export function limitNote(budget: Budget, limit: "maxAgents" | "maxParallel"): string {
  const advice = limit === "maxAgents"
    ? "in all, and they are used up. Start no more."
    : "at a time. Wait for one to finish before starting another.";
  return `[hookkit] The ${describeBudget(budget)} allows ${budget[limit]} subagents ${advice}`;
}

/** For a worker that cannot be kept from its first request. */
export function giveUpNote(reason: string): string {
  return `${reason} Call no tools, and reply only that this task was not done.`;
}

export function reopenedNote({ budget }: Standing): string {
  return `[hookkit] The ${describeBudget(budget)} has room again. You may start subagents.`;
}

export function undoneNote(tasks: string[]): string {
  const more = tasks.length - MAX_TASKS_NAMED;
  const named = tasks.slice(0, MAX_TASKS_NAMED).join("; ");
  return `[hookkit] Tasks not done, for lack of budget (${tasks.length}): ` +
    `${named}${more > 0 ? `; and ${more} more` : ""}. ` +
    "If a workflow failed over this, its finished workers' results are in its journal.";
}

export function userNote(standing: Standing): string {
  return `hookkit: ${figures(standing)} To go on: hookkit budget set +TOKENS, or budget end.`;
}

export function statusLine({ budget: { ceiling }, spent, state }: Standing): string {
  if (ceiling === NO_CEILING) return `${formatCount(spent)} tokens, no ceiling`;
  const percent = Math.floor(100 * spent / ceiling);
  return `${formatCount(spent)} of ${formatCount(ceiling)} tokens (${percent}%), ${state}`;
}
