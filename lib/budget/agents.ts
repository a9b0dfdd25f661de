// Questions about the agents in a ledger.

import { MAIN } from "../core/event.ts";
import type { Agent, Ledger } from "./ledger.ts";

/** An agent that is silent for this long is taken for lost. The longest tool call is shorter. */
export const LOST_AFTER_MS = 30 * 60_000;
/** So many ended subagents stand for those that are yet to come. */
const ENDED_KEPT = 24;

export function hasEnded({ status }: Agent): boolean {
  return status === "finished" || status === "cut-short" || status === "stopped" ||
    status === "not-started";
}

export function isActive({ status, activeAt }: Agent, now: number): boolean {
  return (status === "running" || status === "starting") && now - activeAt < LOST_AFTER_MS;
}

export function activeSubagents({ agents }: Ledger, now: number): Agent[] {
  return agents.filter((agent) => agent.id !== MAIN && isActive(agent, now));
}

/** The subagents that take up a slot. A parent that waits for its child does not. */
export function workingSubagents(ledger: Ledger, now: number): Agent[] {
  const awaited = ledger.agents.filter((child) =>
    child.status === "waiting" || (isActive(child, now) && (child.reportsBy ?? "poll") === "poll")
  );
  const parents = new Set(awaited.map(({ parent }) => parent));
  return activeSubagents(ledger, now).filter(({ id }) => !parents.has(id));
}

/** The held spawn whose turn it is. A subagent's go first, since it cannot finish without them. */
export function nextInLine({ agents }: Ledger, client: string | undefined): Agent | undefined {
  const waiting = agents.filter((agent) => agent.status === "waiting" && agent.client === client);
  return waiting.find(({ parent }) => parent !== MAIN) ?? waiting[0];
}

/** Splits off the subagents that no decision needs, so that a long run is as quick as a new one. */
export function retire(ledger: Ledger): { ledger: Ledger; retired: Agent[] } {
  const ended = ledger.agents.filter(hasEnded).sort((a, b) => a.activeAt - b.activeAt);
  // A refused spawn tells nothing of sizes. One that was turned away may still send a request.
  const refused = ended.filter(({ status, stopReason }) => status === "not-started" && !stopReason);
  const retired = new Set([...refused, ...ended.slice(0, -ENDED_KEPT - refused.length)]);
  const agents = ledger.agents.filter((agent) => !retired.has(agent));
  return { ledger: { ...ledger, agents }, retired: [...retired] };
}
