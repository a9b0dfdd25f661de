import { MAIN } from "../core/event.ts";
import type { PlanSpan } from "../spend/plan.ts";
import type { Total } from "../spend/totals.ts";
import { type Counts, NO_USAGE } from "../spend/usage.ts";
import type { Budget } from "./budget.ts";

/**
 * `waiting`: its spawn is held. `starting`: admitted, and not yet heard from. `idle`: a main agent
 * between turns. `cut-short`: it reported when told to. `stopped`: it ended without a report.
 */
export type AgentStatus =
  | "waiting"
  | "starting"
  | "running"
  | "idle"
  | "finished"
  | "cut-short"
  | "stopped"
  | "not-started";

/** What is known of a main agent or of one subagent. */
export interface Agent {
  /** Until a subagent has started, the id of its spawn. */
  id: string;
  status: AgentStatus;
  /** When it last showed life, or ended. */
  activeAt: number;
  /** The host process that runs it. A session that is open twice has two main agents. */
  client?: string;
  type?: string;
  model?: string;
  task?: string;
  parent?: string;
  /** How its report arrives. Left out, it is the result of the call that spawned it. */
  reportsBy?: "wake-up" | "poll" | "workflow";
  /** Set while its spawn may still fail: whether it was counted against `maxAgents`. */
  unconfirmed?: { counted: boolean };

  requests: number;
  first?: Counts;
  last?: Counts;
  spent: Counts;
  /** How many tokens a request has lately added beyond the results that we saw. */
  drift?: number;
  /** The tokens of results that it has yet to send. */
  unsent: number;
  /** For each request that it may have sent and that is not counted yet, its new tokens. */
  inFlight: number[];
  /** It has had a step since its last counted request. */
  stepped?: boolean;

  /** The note it has read: to start nothing more, or that its next request is its last. */
  told?: "wind-down" | "last";
  /** How many requests it had made by then. */
  toldAfter?: number;
  /** Why it may send no more requests. */
  stopReason?: string;
  /** It was asked to repeat its report with the wind-down line. */
  fedBack?: boolean;

  /** For a main agent: the reports that are on their way to wake it, and its running workflows. */
  wakeUps?: number;
  workflows?: number;
  /** A workflow's subagent has ended since the main agent's last request. */
  hasWorkflowNews?: boolean;
}

/** What has been counted under one budget. */
export interface Counters {
  totals: Total[];
  /** Subagents admitted. */
  started: number;
  plan?: PlanSpan[];
  /** The budget as it was when wind-down began. That does not lapse while the work goes on. */
  woundDown?: Pick<Budget, "ceiling" | "startedAt">;
}

/** Everything that the budgets remember about one run. Plain JSON. */
export interface Ledger {
  agents: Agent[];
  /** By the budget's id. */
  counters: Record<string, Counters>;
  /** For each budget at its ceiling, the user knows it is: 1 running out, 2 spent, 3 stopping all. */
  userTold: Record<string, { key: string; level: number }>;
  /** Tasks that the budget kept from finishing, and that the main agent has not heard of. */
  undone: { task: string; status: AgentStatus }[];
  /** How many subagents have reported since the person last typed. */
  done?: number;
  /** The tool call that runs the tasks of a workflow that never started. */
  resume?: string;
  /** The open question: about this budget at this ceiling. */
  asking?: { budget: string; ceiling: number; text?: string; at?: number };
  /** A budget as the person's answer has raised it, for the caller to store and then take out. */
  raised?: Budget;
  /** The dollars spent when the person last typed or answered, and what they chose. */
  checkIn: { from: number; answer?: "wrap-up" | "never" };
}

export const NO_COUNTERS: Counters = { totals: [], started: 0 };

/**
 * Makes the ledger of a run that has spent nothing.
 *
 * @example
 * ```ts
 * import { emptyLedger } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(emptyLedger().agents.map((agent) => agent.id), ["lead"]);
 * ```
 */
export function emptyLedger(): Ledger {
  const agents = [newAgent(MAIN, "idle", 0)];
  return { agents, counters: {}, userTold: {}, undone: [], checkIn: { from: 0 } };
}

export function newAgent(id: string, status: AgentStatus, now: number, client?: string): Agent {
  const counts = { requests: 0, spent: NO_USAGE, unsent: 0, inFlight: [] };
  return { id, status, activeAt: now, client, ...counts };
}

/** A copy that may be changed: itself, its agents and its tables, but nothing inside of those. */
export function draftOf(ledger: Ledger): Ledger {
  return {
    ...ledger,
    agents: ledger.agents.map((agent) => ({ ...agent })),
    counters: { ...ledger.counters },
    userTold: { ...ledger.userTold },
  };
}

/** A client's main agent in a draft. A new client goes on from what is known of an earlier one. */
export function mainOf(draft: Ledger, client: string | undefined): Agent {
  const mains = draft.agents.filter(({ id }) => id === MAIN);
  const own = mains.find((main) => main.client === client) ??
    mains.find((main) => main.client === undefined);
  if (own) return Object.assign(own, { client });
  const { requests = 0, first, last, model } = mains[0] ?? {};
  const main = { ...newAgent(MAIN, "idle", 0, client), requests, first, last, model };
  draft.agents.push(main);
  return main;
}

export function findAgent(draft: Ledger, id: string, client?: string): Agent | undefined {
  return id === MAIN ? mainOf(draft, client) : draft.agents.find((agent) => agent.id === id);
}

export function countersOf({ counters }: Ledger, key: string): Counters {
  return counters[key] ?? NO_COUNTERS;
}

export function changeCounters(draft: Ledger, key: string, change: Partial<Counters>): void {
  draft.counters[key] = { ...countersOf(draft, key), ...change };
}

export function windDown(draft: Ledger, { id, ceiling, startedAt }: Budget): void {
  changeCounters(draft, id, { woundDown: { ceiling, startedAt } });
}

/** A raise ends a wind-down, and so does a new day or week. */
export function hasWoundDown(ledger: Ledger, { id, ceiling, startedAt }: Budget): boolean {
  const { woundDown } = countersOf(ledger, id);
  return woundDown?.startedAt === startedAt && woundDown.ceiling >= ceiling;
}
