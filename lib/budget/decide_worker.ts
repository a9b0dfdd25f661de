import { MAIN } from "../event.ts";
import { awaitedWorkers, repeatsStep } from "./activity.ts";
import { type BudgetDecision, type Case, passedLimit, rearm, stop } from "./case.ts";
import { decideSubagentFeedback, renderSubagentFeedback } from "./feedback.ts";
import { forecaster } from "./forecast.ts";
import { agentOf, type Ledger, withAgent } from "./ledger.ts";
import { giveUpNote, NOTES } from "./notes.ts";

/** Lets a worker start and go on only while the budget covers everyone's final report. */
export function decideWorker(current: Case): BudgetDecision {
  if (current.standing.state === "ok") {
    current = { ...current, ledger: rearm(current.ledger, MAIN) };
  }
  switch (current.event.kind) {
    case "worker-start":
      return decideStart(current);
    case "step":
    case "request":
      return decideNextRequest(current);
    case "worker-stop":
      return decideFeedback(current, current.event.continued);
    default:
      return { actions: [], ledger: current.ledger };
  }
}

function withTaskUndone(ledger: Ledger, id: string): Ledger {
  return { ...ledger, undone: [...ledger.undone, id] };
}

function decideStart(current: Case): BudgetDecision {
  const { event, before, ledger, standings, standing, enforce, context } = current;
  const admitted = awaitedWorkers(before, context.now).length > 0;
  // A dispatch can be admitted before any request has shown its size, so look again where it helps.
  const fits = admitted ? standing.room >= 0 || !context.gatesRequests : standing.state === "ok";
  const reason = (admitted ? undefined : passedLimit(standings, false)) ??
    (fits ? undefined : NOTES.workerTooLate(standing));
  if (reason === undefined || enforce === "advise") return { actions: [], ledger };

  const turnedAway = withTaskUndone({ ...ledger, tallies: before.tallies }, event.agent);
  if (context.gatesRequests) return stop(turnedAway, event.agent, reason, context.now);
  return {
    actions: [{ kind: "tell-agent", text: giveUpNote(reason) }],
    ledger: withAgent(turnedAway, event.agent, { told: "last", stopped: reason }),
  };
}

function decideNextRequest(current: Case): BudgetDecision {
  const { event, before, ledger, standing, enforce, context } = current;
  const { id, told, stopped, inFlight } = agentOf(before, event.agent);
  const mayStop = enforce !== "advise" && context.can("stopAgent");
  if (stopped && mayStop) return stop(ledger, id, stopped, context.now);
  const allowedAlready = event.kind === "request" ? inFlight : told && repeatsStep(before, event);
  if (standing.state === "ok" || allowedAlready) return { actions: [], ledger };

  // A worker that has not been told has its report in the reserve, so only the ceiling stops it.
  if (mayStop && (standing.state === "exhausted" || (told && standing.room < 0))) {
    return stop(withTaskUndone(ledger, id), id, NOTES.workerStopped(standing), context.now);
  }
  if (told || event.kind === "request") return { actions: [], ledger };
  return {
    actions: [{ kind: "tell-agent", text: NOTES.workerWindDown(standing) }],
    ledger: withAgent(ledger, id, { told: "wind-down" }),
  };
}

function decideFeedback(
  { event, ledger, standing, context }: Case,
  continued: boolean,
): BudgetDecision {
  const worker = agentOf(ledger, event.agent);
  const enabled = context.feedback === true;
  const ask = decideSubagentFeedback({
    enabled,
    supported: enabled && context.can("subagentStopContext"),
    state: standing.state,
    asked: continued || worker.fedBack === true || worker.stopped !== undefined,
    room: standing.room,
    cost: forecaster(ledger)(worker, 1),
  });
  if (!ask) return { actions: [], ledger };
  const text = renderSubagentFeedback({ spent: standing.spent, ceiling: standing.budget.ceiling });
  const repeating = { activeAt: context.now, inFlight: 1, told: "last", fedBack: true } as const;
  return {
    actions: [{ kind: "continue-turn", text }],
    ledger: withAgent(ledger, worker.id, repeating),
  };
}
