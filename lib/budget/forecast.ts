// What the agents will still spend, from the sizes that have been seen.

import { MAIN } from "../core/event.ts";
import { contextOf, type Counts, NO_USAGE } from "../spend/usage.ts";
import { sum } from "../truncate/limit.ts";
import { activeSubagents, hasEnded, isActive, LOST_AFTER_MS } from "./agents.ts";
import type { Agent, Ledger } from "./ledger.ts";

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
/** A usual task, whose growth is a share of its first request. It counts as `weight` real ones. */
const USUAL_TASK = { requests: 16, output: 600, growth: 0.1, weight: 3 };
/** Tasks differ widely: so many standard deviations of their sum are kept as a margin. */
const MARGIN = 1.5;

/** What a request counts for against one budget. */
export type Price = (usage: Counts, model: string | undefined, long?: boolean) => number;

/** What a run still needs under one budget. */
export interface Needs {
  /** The requests under way, a report from each subagent, and the main agent's wrap-up. */
  reserve: number;
  /** What the subagents need beyond that to finish their tasks, and not only to report. */
  toFinish: number;
}

/** What the subagents so far have shown, for those that have shown nothing yet. */
interface Usual {
  opening?: Agent;
  drift?: number;
  /** The tokens of the largest report, and of a middling one. */
  report?: number;
  middlingReport?: number;
}

function usualOf({ agents }: Ledger): Usual {
  const [usual, reports]: [Usual, number[]] = [{}, []];
  for (const agent of agents) {
    if (agent.id === MAIN || agent.last === undefined) continue;
    const opening = contextOf(usual.opening?.first ?? NO_USAGE);
    if (agent.first && contextOf(agent.first) > opening) usual.opening = agent;
    if (agent.drift !== undefined) usual.drift = Math.max(usual.drift ?? 0, agent.drift);
    if (agent.status === "finished" || agent.status === "cut-short") {
      reports.push(agent.last.output);
    }
  }
  if (reports.length > 0) {
    usual.report = Math.max(...reports);
    usual.middlingReport = reports.reduce((sum, tokens) => sum + tokens) / reports.length;
  }
  // A new subagent starts from an empty context, as the main agent once did.
  usual.opening ??= agents.find((agent) => agent.id === MAIN && agent.first);
  return usual;
}

/** The request that follows `last`. What was sent before is cached, if the provider caches. */
export function requestAfter(last: Counts, added: number, output: number): Counts {
  const usage: Counts = { ...NO_USAGE, output };
  usage[last.cacheRead + last.cacheWrite > 0 ? "cacheRead" : "input"] += contextOf(last);
  usage[last.cacheWrite > 0 ? "cacheWrite" : "input"] += last.output + added;
  if (last.cacheWrite1h) usage.cacheWrite1h = usage.cacheWrite;
  return usage;
}

function uncached(usage: Counts): Counts {
  const cacheWrite = usage.cacheWrite + usage.cacheRead;
  return { ...usage, cacheRead: 0, cacheWrite, cacheWrite1h: usage.cacheWrite1h && cacheWrite };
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
  const opening = usual.opening?.first;
  const known = agent.drift ?? (agent.id === MAIN ? undefined : usual.drift);
  const guessed = Math.min(contextOf(last ?? opening ?? NO_USAGE) / 2, FIRST_DRIFT);
  const habit = usualOutputOf(agent);
  return additions.map((added, index) => {
    if (last === undefined) return last = uncached(opening ?? NO_USAGE);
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
  const size = contextOf(agent.last ?? usual.opening?.first ?? NO_USAGE);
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

/** What the working subagents will still cost if they finish, with a margin. */
function costToFinish({ agents }: Ledger, working: Agent[], usual: Usual, price: Price): number {
  const opening = usual.opening?.first ?? NO_USAGE;
  // Those still running count too, or the first and shortest would decide.
  let finished = USUAL_TASK.weight;
  let requests = finished * USUAL_TASK.requests;
  let grown = requests * contextOf(opening) * USUAL_TASK.growth;
  let output = requests * USUAL_TASK.output;
  for (const { id, status, first, last, spent, requests: made } of agents) {
    if (id === MAIN || !first || !last) continue;
    requests += made;
    output += spent.output;
    grown += Math.max(0, contextOf(last) - contextOf(first));
    if (status === "finished") finished++;
  }
  const [toGo, growth] = [requests / finished, grown / requests];
  const costs = working.map(({ last, model = usual.opening?.model }) => {
    const midway = requestAfter(last ?? opening, growth * toGo / 2, 0);
    const each = price(requestAfter(midway, growth, output / requests), model, false);
    return toGo * each + (last ? 0 : price(uncached(opening), model));
  });
  return sum(costs) + MARGIN * Math.hypot(...costs);
}

/** `canCut`: a result that would make a report unaffordable can be shortened. */
export function needsOf(ledger: Ledger, now: number, price: Price, canCut: boolean): Needs {
  const usual = usualOf(ledger);
  const cost = (agent: Agent, requests: Counts[]): number =>
    requests.reduce((sum, usage) => sum + price(usage, agent.model ?? usual.opening?.model), 0);
  const subagents = activeSubagents(ledger, now);
  let [reports, others] = [0, 0];
  for (const agent of subagents) reports += cost(agent, subagentRequests(agent, usual, canCut));
  for (const agent of ledger.agents) {
    if (agent.id === MAIN) others += cost(agent, mainRequests(agent, subagents, usual, now));
    else if (agent.inFlight.length > 0 && hasEnded(agent) && now - agent.activeAt < MAX_LAG_MS) {
      others += cost(agent, requestsOf(agent, agent.inFlight, usual));
    }
  }
  // One report may be as long as the longest so far.
  const { opening, report = 0 } = usual;
  const surprise = Math.max(
    report,
    Math.min(FIRST_REPORT.longest, contextOf(opening?.first ?? NO_USAGE) / 2),
  );
  if (subagents.length > 0) others += price({ ...NO_USAGE, output: surprise }, opening?.model);
  const tasks = costToFinish(ledger, subagents.filter(({ told }) => !told), usual, price);
  return { reserve: reports + others, toFinish: Math.max(0, tasks - reports) };
}

/** What one agent's requests that are under way will cost. */
export function inFlightCost(ledger: Ledger, agent: Agent, price: Price): number {
  return requestsOf(agent, agent.inFlight, usualOf(ledger))
    .reduce((sum, usage) => sum + price(usage, agent.model), 0);
}
