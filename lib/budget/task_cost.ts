// What subagents will still spend if they finish their tasks, and not only report.

import { MAIN } from "../core/event.ts";
import { contextOf } from "../spend/usage.ts";
import { sum } from "../truncate/limit.ts";
import { activeSubagents } from "./agents.ts";
import type { Agent, Ledger } from "./ledger.ts";
import { type Price, requestAfter, uncached } from "./request.ts";
import { type Usual, usualOf } from "./usual.ts";

/** A usual task, whose growth is a share of its first request. It counts as `weight` real ones. */
const USUAL_TASK = { requests: 16, output: 600, growth: 0.1, weight: 1.5 };
/** Tasks differ widely: so many standard deviations of their sum are kept as a margin. */
const MARGIN = 1.5;

/** What the rest of each task will cost, judged by a usual task and by those seen so far. */
function taskCosts({ agents }: Ledger, tasks: Agent[], price: Price, usual: Usual): number[] {
  const { opening } = usual;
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
  return tasks.map(({ last, model = usual.model }) => {
    const midway = requestAfter(last ?? opening, growth * toGo / 2, 0);
    const each = price(requestAfter(midway, growth, output / requests), model, false);
    return toGo * each + (last ? 0 : price(uncached(opening), model));
  });
}

function atWork(ledger: Ledger, now: number): Agent[] {
  return activeSubagents(ledger, now).filter(({ told }) => !told);
}

function marginOf(costs: number[]): number {
  return MARGIN * Math.hypot(...costs);
}

/** What the subagents at work will still cost, with a margin. */
export function costToFinish(ledger: Ledger, now: number, price: Price, usual: Usual): number {
  const costs = taskCosts(ledger, atWork(ledger, now), price, usual);
  return sum(costs) + marginOf(costs);
}

/** By how much that margin is more than all the spawns that wait would cost. */
export function marginBeyondWaiting(ledger: Ledger, now: number, price: Price): number {
  const usual = usualOf(ledger);
  const waiting = ledger.agents.filter(({ status }) => status === "waiting");
  const margin = marginOf(taskCosts(ledger, atWork(ledger, now), price, usual));
  return Math.max(0, margin - sum(taskCosts(ledger, waiting, price, usual)));
}
