import { MAIN } from "../event.ts";
import type { Budget } from "./budget.ts";
import { addUsage, costOf, NO_USAGE, type Usage } from "./usage.ts";

/** A host records a compaction only after its request has been metered. */
const COMPACTION_STAMPED_WITHIN_MS = 10_000;

/** What is known of the lead or of one worker. */
export interface Agent {
  id: string;
  type?: string;
  model?: string;
  /** A few words on what it was asked to do, kept if that was not done. */
  task?: string;
  /** Its tokens under each budget, by the budget's id. */
  spent: Record<string, Usage>;
  /** How many requests it has made, and the costs of the first and of the last. */
  requests: number;
  first: number;
  last: number;
  /** When it last showed life; unset once it has stopped. */
  activeAt?: number;
  endedAt?: number;
  /** Requests that it was allowed to send and that are not counted yet. */
  inFlight?: number;
  /** The response whose tools its latest step followed, if the host names it. */
  response?: string;
  /** The note it has read: to wind down, or that its next request is its last. */
  told?: "wind-down" | "last";
  /** Why it may send no more requests. */
  stopped?: string;
  /** Whether it was asked to repeat its report with the wind-down line. */
  fedBack?: boolean;
  /** Up to this time its requests were metered in process, so a transcript only repeats them. */
  meteredUntil?: number;
}

/** A session's record under one budget. */
export interface Tally {
  /** Workers admitted. */
  started: number;
  /** The part of the spend that no host reported, in unweighted tokens. */
  estimated: number;
  /** The ceiling at which wind-down began. It does not lapse while the work goes on. */
  woundDownAt?: number;
}

/** Everything a budget remembers about one session. Plain JSON. */
export interface Ledger {
  agents: Agent[];
  tallies: Record<string, Tally>;
  /** When each worker that was admitted and has yet to start was dispatched. */
  dispatched: number[];
  /** Background tasks that will each wake the lead for a request. */
  wakeUps: number;
  /** Workers stopped or turned away that the lead has not heard of. */
  undone: string[];
  userTold?: boolean;
}

/** Tokens that one model request used. */
export interface Spend {
  agent: string;
  /** Epoch milliseconds. */
  at: number;
  usage: Usage;
  model?: string;
  /**
   * `turn`: a request of the agent's own loop, the default. `more`: further tokens of its last one.
   * `side`: a request beside the loop, such as compaction. `estimate`: a guess at one of those.
   */
  kind?: "turn" | "more" | "side" | "estimate";
  /** Seen in process, and not read from a transcript. */
  metered?: boolean;
}

/**
 * Makes the ledger of a session that has spent nothing.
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
  return { agents: [newAgent(MAIN)], tallies: {}, dispatched: [], wakeUps: 0, undone: [] };
}

export function newAgent(id: string): Agent {
  return { id, spent: {}, requests: 0, first: 0, last: 0 };
}

export function agentOf(ledger: Ledger, id: string): Agent {
  return ledger.agents.findLast((agent) => agent.id === id) ?? newAgent(id);
}

export function agentsById({ agents }: Ledger): Map<string, Agent> {
  const byId = new Map<string, Agent>();
  agents.forEach((agent) => byId.set(agent.id, agent));
  return byId;
}

export function withAgent(ledger: Ledger, id: string, change: Partial<Agent>): Ledger {
  const index = ledger.agents.findLastIndex((agent) => agent.id === id);
  const agents = [...ledger.agents];
  agents[index < 0 ? agents.length : index] = { ...(agents[index] ?? newAgent(id)), ...change };
  return { ...ledger, agents };
}

export function tallyOf(ledger: Ledger, budgetId: string): Tally {
  return ledger.tallies[budgetId] ?? { started: 0, estimated: 0 };
}

export function withTallies(
  ledger: Ledger,
  budgets: Budget[],
  change: (tally: Tally, budget: Budget) => Partial<Tally>,
): Ledger {
  const tallies = { ...ledger.tallies };
  for (const budget of budgets) {
    const tally = tallyOf(ledger, budget.id);
    tallies[budget.id] = { ...tally, ...change(tally, budget) };
  }
  return { ...ledger, tallies };
}

/**
 * Counts requests against every budget that had begun when they were made.
 *
 * @example
 * ```ts
 * import { emptyLedger, recordSpend } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const budget = { id: "nightly", scope: { ledger: "s1" }, ceiling: 1000, startedAt: 0 };
 * const usage = { input: 90, output: 10, cacheRead: 0, cacheWrite: 0 };
 * const ledger = recordSpend(emptyLedger(), [{ agent: "lead", at: 1, usage }], [budget]);
 * assertEquals(ledger.agents[0].spent.nightly, usage);
 * ```
 */
export function recordSpend(
  ledger: Ledger,
  spends: Iterable<Spend>,
  budgets: Budget[],
  weights?: Usage,
): Ledger {
  const agents = agentsById(ledger);
  for (const { agent: id, at, usage, model, kind = "turn", metered } of spends) {
    const before = agents.get(id) ?? newAgent(id);
    const stampedLate = kind === "estimate" ? COMPACTION_STAMPED_WITHIN_MS : 0;
    if (!metered && at - stampedLate <= (before.meteredUntil ?? -Infinity)) continue;
    const agent = { ...before, spent: { ...before.spent }, ...metered && { meteredUntil: at } };
    const begun = budgets.filter((budget) => budget.startedAt <= at);
    for (const { id } of begun) agent.spent[id] = addUsage(agent.spent[id] ?? NO_USAGE, usage);
    if (kind === "turn") {
      agent.last = costOf(usage, weights);
      if (agent.requests++ === 0) agent.first = agent.last;
      agent.inFlight &&= agent.inFlight - 1;
      agent.model = model ?? agent.model;
    } else if (kind === "more") {
      agent.last += costOf(usage, weights);
    } else if (kind === "estimate") {
      ledger = withTallies(ledger, begun, (had) => ({ estimated: had.estimated + costOf(usage) }));
    }
    agents.set(id, agent);
  }
  return { ...ledger, agents: [...agents.values()] };
}
