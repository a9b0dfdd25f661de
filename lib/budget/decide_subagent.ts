import type { Action } from "../core/decision.ts";
import { MAIN, SOME_SUBAGENT } from "../core/event.ts";
import { canStop } from "../core/features.ts";
import { end } from "./activity.ts";
import { activeSubagents, hasEnded } from "./agents.ts";
import { type BudgetCheck, cannotPayForRequest, enforced, stop, tell, wentOn } from "./check.ts";
import { decideSubagentFeedback, renderSubagentFeedback } from "./feedback.ts";
import { inFlightCost } from "./forecast.ts";
import { NOTES } from "./notes.ts";
import { DEFAULT_CONFIG } from "../config/defaults.ts";
import { type BudgetContext, type BudgetStatus, isShort, priceFor } from "./status.ts";

/** Lets a subagent work on only while the budget covers everyone's report. */
export function decideNextRequest(check: BudgetCheck): Action[] {
  const { agent, event, ledger, statuses, context } = check;
  const mayStop = canStop(context.can);
  const reason = agent.id === SOME_SUBAGENT ? lastStopReason(check) : agent.stopReason;
  if (reason && mayStop && enforced(check).length > 0) return stop(check, reason);

  const short = statuses.find((status) => mustReport(status, context));
  if (short === undefined) {
    // The ceiling was raised.
    if (wentOn(check) && statuses.every(({ state }) => state === "ok")) agent.told = undefined;
    return [];
  }
  // One that has yet to report has its report in the reserve, and is allowed that much.
  const spent = enforced(check).find((status) =>
    wentOn(check)
      ? status.state === "exhausted" || status.remaining < 0
      : cannotBeTold(check) && cannotPayForRequest(check, status)
  );
  if (spent && mayStop) {
    check.short.push(spent);
    const actions = stop(check, NOTES.subagentStopped(spent));
    end(ledger, agent, "stopped", context.now);
    return actions;
  }
  if (agent.told || event.kind === "request" || hasEnded(agent)) return [];
  check.short.push(short);
  return tell(check, "last", NOTES.reportNow(short));
}

/** It has no name, or makes request after request with no step at which to read a note. */
function cannotBeTold({ agent, event, context }: BudgetCheck): boolean {
  if (agent.id === SOME_SUBAGENT) return true;
  return event.kind === "request" && !context.gatesRequests && agent.requests > 0 && !agent.stepped;
}

/** Once no subagent is left running, one that has no name and still goes on was stopped. */
function lastStopReason({ ledger, statuses, context }: BudgetCheck): string | undefined {
  const isOpen = statuses.every(({ state }) => state === "ok");
  if (isOpen || activeSubagents(ledger, context.now).length > 0) return undefined;
  return ledger.agents.findLast(({ id, stopReason }) => id !== MAIN && stopReason)?.stopReason;
}

/** Asks a finishing subagent to repeat its report with a line about the budget, if opted in. */
export function decideFeedback(check: BudgetCheck, continued: boolean): Action[] {
  const { agent, ledger, statuses: [status], context } = check;
  if (status === undefined || !context.feedback) return [];
  const ask = decideSubagentFeedback({
    enabled: true,
    supported: context.can("subagentStopContext"),
    state: status.state,
    asked: continued || agent.fedBack === true || agent.stopReason !== undefined,
    room: status.remaining,
    cost: inFlightCost(ledger, { ...agent, inFlight: [0] }, priceFor(status.budget, context)),
  });
  if (!ask) return [];
  Object.assign(agent, { inFlight: [0], fedBack: true });
  const { spent, unit, budget: { ceiling } } = status;
  return [{ kind: "continue-turn", text: renderSubagentFeedback({ spent, ceiling, unit }) }];
}

/** Where each request is seen, the forecast alone decides, unless an earlier wind-down was asked for. */
function mustReport(status: BudgetStatus, { gatesRequests }: BudgetContext): boolean {
  const { untilWindDown, spent, unit, remaining, budget } = status;
  const isUsual = untilWindDown + spent >= DEFAULT_CONFIG.budget.windDownAt * budget.ceiling - 1e-6;
  return gatesRequests && isUsual && unit !== "plan" ? remaining < 0 : isShort(status);
}
