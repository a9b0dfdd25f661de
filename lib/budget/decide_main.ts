import type { Action } from "../core/decision.ts";
import { canStop } from "../core/features.ts";
import { activeSubagents } from "./agents.ts";
import { type BudgetCheck, cannotPayForRequest, stop, tell, wentOn } from "./check.ts";
import { NOTES, reopenedNote, resultsNote, undoneNote } from "./notes.ts";
import { type BudgetStatus, isShort } from "./status.ts";
import { promptRefusedNote } from "./user_notes.ts";

/** Tells the main agent each change of state once, and stops it if it goes on past the ceiling. */
export function decideMain(check: BudgetCheck): Action[] {
  const { event, agent, ledger, statuses, context } = check;
  const holding = statuses.filter(({ enforce }) => enforce === "all");
  if (event.kind === "prompt" && event.human) {
    const spent = holding.find((status) => cannotPayForRequest(check, status));
    if (spent && context.can("refusePrompt")) return refusePrompt(check, spent);
  }
  const ending = holding.find((status) => mustEnd(check, status));
  const isOver = ending && (agent.stopReason || wentOn(check) || goesOnUntold(check, ending));
  if (isOver && event.kind !== "prompt" && canStop(context.can)) {
    check.short.push(ending);
    return stop(check, NOTES.mainStopped(ending));
  }
  if (event.kind === "request") {
    // Where no note can reach it, it still gets no more than one last request.
    const isLast = ending?.state === "exhausted" && canStop(context.can);
    if (isLast && agent.told !== "last") tell(check, "last", "");
    return [];
  }

  const notes = ledger.undone.length > 0 ? [undoneNote(ledger.undone)] : [];
  ledger.undone = [];
  const low = ending ?? statuses.find((status) => status.state !== "ok" || isShort(status));
  if (low && event.kind === "prompt" && event.workflow) {
    const { results, resume = ledger.resume } = event.workflow;
    if (results) notes.push(resultsNote(results));
    ledger.resume = resume;
  }
  const actions: Action[] = notes.map((text) => ({ kind: "tell-agent", text }));
  if (low) check.short.push(low);

  if (ending) {
    // Each report that wakes it gets a reply of its own.
    if (agent.told === "last" && event.kind === "step") return actions;
    return [...actions, ...tell(check, "last", NOTES.lastReply(ending))];
  }
  if (low) {
    const note = agent.told ? [] : tell(check, "wind-down", NOTES.windDown(low));
    agent.told = "wind-down";
    return [...actions, ...note];
  }
  if (agent.told) actions.push({ kind: "tell-agent", text: reopenedNote(ledger.resume) });
  Object.assign(agent, { told: undefined, stopReason: undefined });
  ledger.resume = undefined;
  return actions;
}

/** This request is the last that the budget pays for. */
function mustEnd({ agent, event, ledger, context }: BudgetCheck, status: BudgetStatus): boolean {
  if (status.state === "exhausted") return true;
  if (agent.told === "last" && event.kind !== "prompt") return status.state !== "ok";
  // Its turn must go on for as long as it has to collect reports with a tool.
  const isCollecting = activeSubagents(ledger, context.now)
    .some(({ client, reportsBy }) => client === agent.client && (reportsBy ?? "poll") === "poll");
  return status.remaining < 0 && !isCollecting;
}

/** It has had no step to read a note at, so a request past the ceiling would buy no summary. */
function goesOnUntold(check: BudgetCheck, status: BudgetStatus): boolean {
  const { event, agent, context } = check;
  return event.kind === "request" && !context.gatesRequests && agent.told !== "last" &&
    cannotPayForRequest(check, status);
}

function refusePrompt(check: BudgetCheck, status: BudgetStatus): Action[] {
  check.short.push(status);
  Object.assign(check.agent, { status: "idle", inFlight: [], told: "wind-down" });
  return [{ kind: "refuse-prompt", text: promptRefusedNote(status, check.context) }];
}
