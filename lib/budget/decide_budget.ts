import type { Action } from "../core/decision.ts";
import { type Event, MAIN } from "../core/event.ts";
import { trackActivity } from "./activity.ts";
import { activeSubagents } from "./agents.ts";
import { type BudgetCheck, countAdmitted } from "./check.ts";
import { decideMain } from "./decide_main.ts";
import { decideResult } from "./decide_result.ts";
import { decideSpawn, decideStart } from "./decide_spawn.ts";
import { decideFeedback, decideNextRequest } from "./decide_subagent.ts";
import { changeCounters, draftOf, hasWoundDown, type Ledger, windDown } from "./ledger.ts";
import {
  CHECK_IN,
  dollarsSpent,
  dueCheckIn,
  holdForQuestion,
  isUnderWay,
  takeAnswer,
  wrapUpStatus,
} from "./question.ts";
import { type BudgetContext, statusesOf } from "./status.ts";
import { checkInNote, stateNote, stoppedNote } from "./user_notes.ts";

/** What to do, and the ledger to keep for the next event. */
export interface BudgetDecision {
  actions: Action[];
  ledger: Ledger;
}

/** The events after which a request goes out. While a question is open, they all wait. */
const LEADS_TO_REQUEST: Event["kind"][] = ["prompt", "dispatch", "tool", "step", "request"];

/**
 * Decides who is held, told, refused or stopped. With room to spare it does nothing.
 *
 * @example
 * ```ts
 * import { decideBudget, DEFAULT_CONFIG, emptyLedger, recordSpend } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const budgets = [{ id: "nightly", scope: { ledger: "s1" }, ceiling: 1000, startedAt: 0 }];
 * const usage = { input: 950, output: 0, cacheRead: 0, cacheWrite: 0 };
 * const { actions } = decideBudget(
 *   { kind: "dispatch", agent: "lead", of: "worker", background: false },
 *   recordSpend(emptyLedger(), [{ agent: "lead", at: 1, usage }], budgets),
 *   { now: 2, budgets, settings: DEFAULT_CONFIG.budget, can: () => true, attended: true },
 * );
 * assertEquals(actions[0].kind, "refuse-dispatch");
 * ```
 */
export function decideBudget(event: Event, before: Ledger, context: BudgetContext): BudgetDecision {
  const mayAsk = context.attended && context.canHold && LEADS_TO_REQUEST.includes(event.kind);
  const asked = mayAsk ? questionAt(event, before, context) : undefined;
  if (asked && isUnderWay(event, before, context)) {
    const ledger = draftOf(before);
    countAdmitted(
      ledger,
      context,
      trackActivity(ledger, event, context.now, context.client).admitted,
    );
    return { actions: [], ledger };
  }
  if (asked) return asked;

  const { check, actions } = judge(
    event,
    mayAsk ? { ...before, asking: undefined } : before,
    context,
  );
  return { actions: [...actions, ...tellUser(check, actions)], ledger: check.ledger };
}

/** Decides on an event as if nobody could be asked. */
function judge(
  event: Event,
  before: Ledger,
  context: BudgetContext,
): { check: BudgetCheck; actions: Action[] } {
  const ledger = draftOf(before);
  if (event.kind === "answer") takeAnswer(ledger, event.choice, context);
  if (event.kind === "interrupt" || event.kind === "session-end") ledger.asking = undefined;
  const activity = trackActivity(ledger, event, context.now, context.client);
  countAdmitted(ledger, context, activity.admitted);
  if (event.kind === "prompt" && event.human) startAfresh(ledger, context);

  const statuses = [...wrapUpStatus(ledger, context), ...statusesOf(ledger, context)];
  const check: BudgetCheck = { ...activity, event, ledger, statuses, context, short: [] };
  const actions = actionsFor(check);
  for (const { budget } of check.short) if (budget.id !== CHECK_IN) windDown(ledger, budget);
  return { check, actions };
}

function actionsFor(check: BudgetCheck): Action[] {
  const { event, agent } = check;
  switch (event.kind) {
    case "dispatch":
      return decideSpawn(check, event);
    case "worker-start":
      return decideStart(check);
    case "tool":
      return event.output && event.tokens ? decideResult(check, event.output, event.tokens) : [];
    case "prompt":
    case "step":
    case "request":
      return agent.id === MAIN ? decideMain(check) : decideNextRequest(check);
    case "worker-stop":
      return decideFeedback(check, event.continued);
    case "stop":
      // No other hook may make it go on after its last reply.
      return agent.told === "last" ? [{ kind: "stop-agent", text: "" }] : [];
    default:
      return [];
  }
}

/** A person's prompt resets the check-in, and an early wind-down once no subagent is running. */
function startAfresh(ledger: Ledger, context: BudgetContext): void {
  const answer = ledger.checkIn.answer === "never" ? "never" : undefined;
  ledger.checkIn = { from: dollarsSpent(ledger, context), answer };
  if (activeSubagents(ledger, context.now).length > 0) return;
  ledger.done = 0;
  for (const [key, { woundDown }] of Object.entries(ledger.counters)) {
    if (woundDown) changeCounters(ledger, key, { woundDown: undefined });
  }
}

/** Holds the event if a question is open, or if going on would begin a wind-down or is unchecked. */
function questionAt(
  event: Event,
  before: Ledger,
  context: BudgetContext,
): BudgetDecision | undefined {
  const isTyped = event.kind === "prompt" && event.human;
  let ledger = before;
  if (isTyped || !holdForQuestion(before, context)) {
    const asking = isTyped ? undefined : openQuestion(event, before, context);
    if (asking === undefined) return undefined;
    // Its words stay as they were first asked, though requests in flight still add to the spend.
    const text = holdForQuestion({ ...before, asking }, context)?.question?.text;
    ledger = { ...before, asking: { ...asking, text, at: context.now } };
  }
  return { actions: [holdForQuestion(ledger, context)!], ledger };
}

function openQuestion(event: Event, before: Ledger, context: BudgetContext): Ledger["asking"] {
  if (event.kind === "request") return undefined;
  if (dueCheckIn(before, context) !== undefined) return { budget: CHECK_IN, ceiling: 0 };
  if (statusesOf(before, context).length === 0) return undefined;
  // A long wait survives only after a tool or at a spawn, so the step that follows is tried now.
  const trial = event.kind === "tool"
    ? judge({ ...event, output: undefined }, before, context)
    : undefined;
  const { short } = trial
    ? judge({ kind: "step", agent: event.agent }, trial.check.ledger, context).check
    : judge(event, before, context).check;
  const { budget } =
    short.find(({ budget, enforce }) =>
      enforce === "all" && budget.id !== CHECK_IN &&
      !hasWoundDown(before, budget)
    ) ?? {};
  return budget && { budget: budget.id, ceiling: budget.ceiling };
}

/** Tells the user of each state of each budget once, and of a check-in where nobody can be asked. */
function tellUser(
  { event, agent, ledger, short, context }: BudgetCheck,
  actions: Action[],
): Action[] {
  const texts: string[] = [];
  const isStopped = agent.id === MAIN && actions.some(({ kind }) => kind === "stop-agent");
  const isRefused = actions.some(({ kind }) => kind === "refuse-prompt");
  for (const status of short.filter(({ budget }) => budget.id !== CHECK_IN && !isRefused)) {
    const { id, ceiling, startedAt } = status.budget;
    const key = `${ceiling} ${startedAt}`;
    const level = isStopped ? 3 : status.state === "exhausted" ? 2 : 1;
    if (ledger.userTold[id]?.key === key && ledger.userTold[id].level >= level) continue;
    ledger.userTold[id] = { key, level };
    const subagents = activeSubagents(ledger, context.now).length;
    texts.push(isStopped ? stoppedNote(status, context) : stateNote(status, subagents, context));
  }
  const unchecked = event.kind === "step" && !context.canHold
    ? dueCheckIn(ledger, context)
    : undefined;
  if (unchecked !== undefined) {
    ledger.checkIn = { from: dollarsSpent(ledger, context) };
    texts.push(checkInNote(unchecked, context));
  }
  return texts.map((text) => ({ kind: "tell-user", text }));
}
