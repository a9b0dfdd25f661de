import { MAIN } from "../event.ts";
import { repeatsStep } from "./activity.ts";
import { type BudgetDecision, type Case, rearm, stop } from "./case.ts";
import { agentOf, withAgent } from "./ledger.ts";
import { NOTES, reopenedNote, undoneNote } from "./notes.ts";

/** Tells the lead each change of state once, and stops it past the ceiling if `enforce` says so. */
export function decideLead(current: Case): BudgetDecision {
  const { event, ledger, standing, context } = current;
  const { told, stopped } = agentOf(ledger, MAIN);
  if (event.kind === "request" && stopped) return stop(ledger, MAIN, stopped, context.now);
  if (event.kind !== "step" && event.kind !== "prompt") return { actions: [], ledger };
  const hasNews = told || standing.state !== "ok" || ledger.undone.length > 0;
  return hasNews ? tellLead(current) : { actions: [], ledger: rearm(ledger) };
}

function tellLead(current: Case): BudgetDecision {
  const { event, before, standing, enforce, context } = current;
  let { ledger } = current;
  const { told } = agentOf(ledger, MAIN);
  const tasks = ledger.undone.map((id) => agentOf(ledger, id).task ?? `worker ${id}`);
  const notes = tasks.length > 0 ? [undoneNote(tasks)] : [];
  if (standing.state === "ok") {
    if (told) notes.push(reopenedNote(standing));
    ledger = rearm(ledger);
  } else if (standing.state === "exhausted" && enforce === "all") {
    const wentOn = told === "last" && event.kind === "step" && !repeatsStep(before, event);
    if (wentOn && context.can("stopAgent")) {
      return stop(ledger, MAIN, NOTES.leadStopped(standing), context.now);
    }
    if (told !== "last") notes.push(NOTES.leadLastRequest(standing));
    ledger = withAgent(ledger, MAIN, { told: "last" });
  } else {
    if (!told) notes.push(NOTES.leadWindDown(standing));
    ledger = withAgent(ledger, MAIN, { told: "wind-down" });
  }
  return {
    actions: notes.map((text) => ({ kind: "tell-agent", text })),
    ledger: { ...ledger, undone: [] },
  };
}
