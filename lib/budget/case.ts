// What the decisions about a dispatch, the lead and a worker have in common.

import type { Action, Event } from "../event.ts";
import type { Gate } from "../features.ts";
import { ended } from "./activity.ts";
import type { Budget, BudgetSettings } from "./budget.ts";
import { agentOf, type Ledger, withAgent } from "./ledger.ts";
import { limitNote } from "./notes.ts";
import type { Share, Standing } from "./standing.ts";

/** What a budget decision needs besides the event and the ledger. */
export interface BudgetContext {
  /** Epoch milliseconds. */
  now: number;
  /** The live budgets that cover the session. */
  budgets: Budget[];
  /** Other sessions' shares, by budget id. */
  peers?: Record<string, Share[]>;
  settings: BudgetSettings;
  can: Gate;
  /** A person is at the keyboard. */
  attended: boolean;
  /** The host raises `request` events and obeys `stop-agent` on them. */
  gatesRequests?: boolean;
  /** The user opted in to feedback for finishing workers. */
  feedback?: boolean;
}

/** What to do, and the ledger to keep for the next event. */
export interface BudgetDecision {
  actions: Action[];
  ledger: Ledger;
}

/** An event in the light of the budgets. `ledger` supposes that it is allowed; `before` does not. */
export interface Case {
  event: Event;
  before: Ledger;
  ledger: Ledger;
  standings: Standing[];
  standing: Standing;
  enforce: NonNullable<BudgetSettings["enforce"]>;
  context: BudgetContext;
}

/** The note for the first limit on the number of workers that is passed. */
export function passedLimit(standings: Standing[], parallelToo = true): string | undefined {
  for (const { budget, started, running } of standings) {
    if (started > (budget.maxAgents ?? Infinity)) return limitNote(budget, "maxAgents");
    if (parallelToo && running > (budget.maxParallel ?? Infinity)) {
      return limitNote(budget, "maxParallel");
    }
  }
}

/** Forgets who was told what, so that the next wind-down is announced again. */
export function rearm(ledger: Ledger, keep?: string): Ledger {
  const agents = ledger.agents.map((agent) =>
    agent.told && agent.id !== keep && !agent.stopped ? { ...agent, told: undefined } : agent
  );
  return { ...ledger, agents, userTold: undefined };
}

/** Ends an agent, which then does not send the request that `ledger` has allowed it. */
export function stop(ledger: Ledger, id: string, text: string, now: number): BudgetDecision {
  const { inFlight = 1 } = agentOf(ledger, id);
  return {
    actions: [{ kind: "stop-agent", text }],
    ledger: withAgent(ledger, id, { ...ended(inFlight - 1, now), stopped: text }),
  };
}
