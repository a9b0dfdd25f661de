// What each agent has spent under a budget, from the journals.

import { isActive } from "../../lib/budget/agents.ts";
import { type Budget, countsAs, covers, isLive } from "../../lib/budget/budget.ts";
import type { Agent } from "../../lib/budget/ledger.ts";
import { MAIN } from "../../lib/core/event.ts";
import { type OwnPrices, priceOf } from "../../lib/prices/price.ts";
import { addUsage, costOf, NO_USAGE, type Usage, usageJson } from "../../lib/spend/usage.ts";
import type { Services } from "../engine/services.ts";
import { countsFor, readJournal } from "../store/journal.ts";
import { readIfValid, RUN } from "../store/records.ts";
import { listRuns, placeOf } from "../store/runs.ts";

export interface AgentRow {
  id: string;
  session: string;
  type?: string;
  model?: string;
  task?: string;
  running: boolean;
  outcome: "running" | "finished" | "cut-short" | "stopped";
  total: number;
  usage: Usage;
  usd: number;
}

export interface Tasks {
  agents: AgentRow[];
  notStarted: string[];
}

/** A file's time of change can be this much behind the clock. */
const COARSE_MS = 2000;

export function tasksUnder(
  { store, clock, isAlive }: Services,
  budget: Budget,
  prices?: OwnPrices,
): Tasks {
  const [now, { scope, startedAt }] = [clock.now(), budget];
  const runs = "ledger" in scope
    ? [readIfValid(store, RUN, scope.ledger) ?? []].flat()
    : listRuns(store, startedAt - COARSE_MS, (why) => console.error(`hookkit: ${why}`));
  const tasks: Tasks = { agents: [], notStarted: [] };
  for (const run of runs) {
    if (!covers(budget, placeOf(run))) continue;
    const { spends, agents: retired } = readJournal(store, run.id, 0, run.journalBytes);
    const known = new Map<string, Agent>();
    for (const agent of [...retired, ...run.ledger.agents]) {
      // A late row can bring back a subagent of which nothing else is known.
      if (agent.type ?? !known.has(agent.id)) known.set(agent.id, agent);
    }
    const sums = new Map<string, { usage: Usage; usd: number; model?: string }>();
    for (
      const spend of spends.filter((one) => countsFor({ ...budget, id: countsAs(budget) }, one))
    ) {
      const { usage = NO_USAGE, usd = 0, model } = sums.get(spend.agent) ?? {};
      const sum = { usage: addUsage(usage, spend.usage), usd: usd + priceOf(spend, prices) };
      sums.set(spend.agent, {
        ...sum,
        model: spend.kind === "side" ? model ?? spend.model : spend.model ?? model,
      });
    }
    for (const [id, { usage: counts, usd, model }] of sums) {
      if (costOf(counts) === 0 && Math.abs(usd) < 0.005) continue;
      const agent = known.get(id);
      const running = isLive(budget, now) && !!agent && isActive(agent, now) &&
        isAlive(agent.client ?? "");
      const { total, ...usage } = usageJson(counts);
      const { type, task } = agent ?? {};
      const outcome = running ? "running" : outcomeOf(agent);
      tasks.agents.push({
        id,
        session: run.id,
        type,
        model,
        task,
        running,
        outcome,
        total,
        usage,
        usd,
      });
    }
    // A resume may have run them since.
    const ran = new Set(
      [...known.values()].filter(({ requests }) => requests > 0).map(({ task }) => task),
    );
    const refused = [...retired, ...run.ledger.agents].filter(({ status, activeAt, task }) =>
      status === "not-started" && activeAt >= startedAt && !(task && ran.has(task))
    );
    tasks.notStarted.push(...new Set(refused.map(({ id, task = `subagent ${id}` }) => task)));
  }
  return tasks;
}

function outcomeOf(agent: Agent | undefined): AgentRow["outcome"] {
  if (agent?.id === MAIN) {
    return agent.stopReason ? "stopped" : agent.told === "last" ? "cut-short" : "finished";
  }
  if (agent === undefined || agent.status === "finished") return "finished";
  return agent.status === "cut-short" ? "cut-short" : "stopped";
}
