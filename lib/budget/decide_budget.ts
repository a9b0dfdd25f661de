import { type Event, MAIN } from "../event.ts";
import { awaitedWorkers, busySlots, trackActivity } from "./activity.ts";
import { bindingBudgets } from "./budget.ts";
import { type BudgetContext, type BudgetDecision, type Case, passedLimit, rearm } from "./case.ts";
import { decideLead } from "./decide_lead.ts";
import { decideWorker } from "./decide_worker.ts";
import { agentOf, type Ledger, withTallies } from "./ledger.ts";
import { NOTES, userNote } from "./notes.ts";
import { shareOf, type Standing, standingOf, tightest } from "./standing.ts";

/**
 * Decides who is told, refused or stopped. Below wind-down it does nothing.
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
  let ledger = trackActivity(before, event, context.now);
  if (addsWorker(event, before, context.now)) {
    ledger = withTallies(ledger, context.budgets, ({ started }) => ({ started: started + 1 }));
  }
  // A projection made for workers that are gone says nothing about a person's next request.
  if (event.kind === "prompt" && event.human && busySlots(ledger, context.now) === 0) {
    ledger = withTallies(ledger, context.budgets, () => ({ woundDownAt: undefined }));
  }
  const standings = standingsOf(ledger, context);
  if (standings.length === 0) return { actions: [], ledger: rearm(ledger) };

  const standing = tightest(standings);
  const enforce = context.settings.enforce ?? (context.attended ? "workers" : "all");
  const current = { event, before, ledger, standings, standing, enforce, context };
  const decision = event.kind === "dispatch"
    ? decideDispatch(current)
    : event.agent === MAIN
    ? decideLead(current)
    : decideWorker(current);
  return standing.state === "ok" ? decision : noteWindDown(current, decision);
}

/** Records which budgets have wound down, and tells the user once. */
function noteWindDown(current: Case, decision: BudgetDecision): BudgetDecision {
  const { event, ledger, standings, standing, enforce, context } = current;
  // A dispatch that a count limit refused says nothing about the tokens.
  if (event.kind === "dispatch" && passedLimit(standings) && enforce !== "advise") return decision;
  const short = standings.filter(({ state }) => state !== "ok").map(({ budget }) => budget);
  decision.ledger = withTallies(decision.ledger, short, (_, b) => ({ woundDownAt: b.ceiling }));
  // Hosts drop what a background worker's command hook says to the user.
  const isHeard = (event.agent === MAIN || context.gatesRequests) && event.kind !== "session-end";
  if (!isHeard || ledger.userTold) return decision;
  return {
    actions: [...decision.actions, { kind: "tell-user", text: userNote(standing) }],
    ledger: { ...decision.ledger, userTold: true },
  };
}

/** How each budget that limits the session stands. */
export function standingsOf(ledger: Ledger, context: BudgetContext): Standing[] {
  const { now, budgets, peers, settings } = context;
  return bindingBudgets(budgets).map((budget) => {
    const own = shareOf(ledger, budget.id, now);
    // A session that is idle holds no other in wind-down.
    const others = (peers?.[budget.id] ?? []).map((peer) =>
      peer.reserve > 0 ? peer : { ...peer, woundDownAt: undefined }
    );
    return standingOf(budget, [own, ...others], settings);
  });
}

/** A worker counts when it is dispatched, or, if a workflow made it, when it first starts. */
function addsWorker(event: Event, before: Ledger, now: number): boolean {
  if (event.kind === "dispatch") return event.of === "worker";
  return event.kind === "worker-start" && awaitedWorkers(before, now).length === 0 &&
    agentOf(before, event.agent).type === undefined;
}

function decideDispatch({ before, ledger, standings, standing, enforce }: Case): BudgetDecision {
  const limit = passedLimit(standings);
  if (enforce === "advise") {
    return { actions: limit ? [{ kind: "tell-agent", text: limit }] : [], ledger };
  }
  const text = limit ?? (standing.state === "ok" ? undefined : NOTES.dispatchRefused(standing));
  if (text === undefined) return { actions: [], ledger };
  return { actions: [{ kind: "refuse-dispatch", text }], ledger: before };
}
