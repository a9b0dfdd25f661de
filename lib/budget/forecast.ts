// What the agents will still spend if they wrap up now, from the sizes that have been seen.

import { MAIN } from "../core/event.ts";
import { contextOf, type Counts, NO_USAGE } from "../spend/usage.ts";
import { activeSubagents, hasEnded, isActive, LOST_AFTER_MS } from "./agents.ts";
import type { Agent, Ledger } from "./ledger.ts";
import { type Price, requestAfter, uncached } from "./request.ts";
import { costToFinish } from "./task_cost.ts";
import { type Usual, usualOf } from "./usual.ts";

/** Growth that no result explains is expected again, up to this many tokens. More is a jump. */
export const MAX_DRIFT = 5000;
/** A transcript catches up within this time. */
const MAX_LAG_MS = 30_000;

// The guesses below, in tokens, stand in for what has not been seen yet. They were fitted to the
// tuning half of tests/data/subagent_traces.json, and are capped by the size of a small agent.

/** What a request adds that no result explains. */
const FIRST_DRIFT = 2000;
/** A report as the subagent writes it, as its parent reads it, and at its longest. */
const FIRST_REPORT = { written: 1000, read: 300, longest: 6000 };
/** One long reply among short ones says little of the next, so only this much is expected again. */
const MAX_REPEATED_OUTPUT = 1000;
/** Our note, and the results of the step before a report: cut to fit, or as a host caps them. */
const NEXT_RESULTS = { cut: 300, uncut: 6000 };
/** What the host wraps around a report that wakes the main agent, and our note on it. */
const WAKE_UP = 300;
/** A main agent that polls for reports makes this many requests for each subagent. */
const POLLS_A_SUBAGENT = 0.45;
/** What a run still needs under one budget. */
export interface Needs {
  /** The requests under way, a report from each subagent, and the main agent's wrap-up. */
  reserve: number;
  /** What the subagents need beyond that to finish their tasks, and not only to report. */
  toFinish: number;
}

function reportOf(usual: Usual, last: Counts): number {
  return usual.middlingReport ?? Math.min(FIRST_REPORT.written, contextOf(last) / 8);
}

/** The mean length of an agent's replies before its last, or that of its only one. */
function usualOutputOf({ spent, last, requests }: Agent): number {
  return last && requests > 1 ? (spent.output - last.output) / (requests - 1) : spent.output;
}

/** An agent's next requests, each of which adds so many tokens. */
function requestsOf(agent: Agent, additions: number[], usual: Usual): Counts[] {
  let { last } = agent;
  const { opening } = usual;
  const known = agent.drift ?? (agent.id === MAIN ? undefined : usual.drift);
  const guessed = Math.min(contextOf(last ?? opening) / 2, FIRST_DRIFT);
  const habit = usualOutputOf(agent);
  return additions.map((added, index) => {
    if (last === undefined) return last = uncached(opening);
    const isReport = index === additions.length - 1 && agent.id !== MAIN;
    const output = Math.max(
      Math.min(agent.last?.output ?? 0, Math.max(MAX_REPEATED_OUTPUT, index < 2 ? habit : 0)),
      isReport ? reportOf(usual, last) : 0,
    );
    return last = requestAfter(last, added + (known ?? (index < 2 ? guessed : 0)), output);
  });
}

function subagentRequests(agent: Agent, usual: Usual, canCut: boolean): Counts[] {
  const additions = agent.status === "starting" ? [0] : [...agent.inFlight];
  const isReporting = agent.told && additions.length > 0;
  const size = contextOf(agent.last ?? usual.opening);
  const unseen = canCut || additions.length === 0
    ? NEXT_RESULTS.cut
    : Math.min(NEXT_RESULTS.uncut, size / 2);
  if (!isReporting) additions.push(agent.unsent + unseen);
  return requestsOf(agent, additions, usual);
}

function mainRequests(main: Agent, subagents: Agent[], usual: Usual, now: number): Counts[] {
  const children = subagents.filter((one) => one.client === main.client);
  const report = usual.middlingReport ?? FIRST_REPORT.read;
  const waking =
    children.filter((one) => one.reportsBy === "wake-up" && one.parent === MAIN).length;
  const polls = Math.ceil(
    children.filter((one) => one.reportsBy === "poll").length * POLLS_A_SUBAGENT,
  );
  const isWorking = isActive(main, now);
  const isInTools = isWorking && main.inFlight.length === 0;
  const isAwaited = children.length > 0 || now - main.activeAt < LOST_AFTER_MS;
  const wakeUps = waking + polls +
    (isAwaited ? (main.workflows ?? 0) + (isInTools ? 0 : main.wakeUps ?? 0) : 0);

  // While it works, it needs one more request to wrap up, unless that is the one under way.
  const owesReply = isInTools || (isWorking && main.told !== "last") || children.length > 0;
  const further = Array<number>(Math.max(wakeUps + (isInTools ? 1 : 0), owesReply ? 1 : 0)).fill(0);
  if (further.length > 0) {
    further.fill(report + WAKE_UP, further.length - waking);
    further[0] += main.unsent + NEXT_RESULTS.cut + report * (children.length - waking);
  }
  const underWay = isWorking ? main.inFlight : [];
  const requests = requestsOf(main, [...underWay, ...further], usual);
  // Its cache may expire while it waits for its subagents.
  if (children.length > 0) requests[underWay.length] = uncached(requests[underWay.length]);
  return requests;
}

/** One report may be as long as the longest so far, and one first request as large. */
function surpriseCost(subagents: Agent[], usual: Usual, price: Price): number {
  const { opening, largestOpening, model, report = 0 } = usual;
  const output = Math.max(report, Math.min(FIRST_REPORT.longest, contextOf(largestOpening) / 2));
  const largerOpening = subagents.some(({ last }) => last === undefined)
    ? price(uncached(largestOpening), model) - price(uncached(opening), model)
    : 0;
  return price({ ...NO_USAGE, output }, model) + Math.max(0, largerOpening);
}

/** `canCut`: a result that would make a report unaffordable can be shortened. */
export function needsOf(ledger: Ledger, now: number, price: Price, canCut: boolean): Needs {
  const usual = usualOf(ledger);
  const cost = (agent: Agent, requests: Counts[]): number =>
    requests.reduce((sum, usage) => sum + price(usage, agent.model ?? usual.model), 0);
  const subagents = activeSubagents(ledger, now);
  let [reports, others] = [0, 0];
  for (const agent of subagents) reports += cost(agent, subagentRequests(agent, usual, canCut));
  for (const agent of ledger.agents) {
    if (agent.id === MAIN) others += cost(agent, mainRequests(agent, subagents, usual, now));
    else if (agent.inFlight.length > 0 && hasEnded(agent) && now - agent.activeAt < MAX_LAG_MS) {
      others += cost(agent, requestsOf(agent, agent.inFlight, usual));
    }
  }
  if (subagents.length > 0) others += surpriseCost(subagents, usual, price);
  const tasks = costToFinish(ledger, now, price, usual);
  return { reserve: reports + others, toFinish: Math.max(0, tasks - reports) };
}

/** What one agent's requests that are under way will cost. */
export function inFlightCost(ledger: Ledger, agent: Agent, price: Price): number {
  return requestsOf(agent, agent.inFlight, usualOf(ledger))
    .reduce((sum, usage) => sum + price(usage, agent.model), 0);
}
