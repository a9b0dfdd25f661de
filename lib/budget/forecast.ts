import { MAIN } from "../event.ts";
import { awaitedWorkers, isActive, isLagging, runningWorkers } from "./activity.ts";
import { type Agent, agentOf, type Ledger, newAgent } from "./ledger.ts";

/** How many of the latest workers stand for one that has not shown its size yet. */
const RECENT_WORKERS = 16;
/** Until an agent's growth is known, a request is taken to add half its size, up to this. */
const MAX_UNKNOWN_GROWTH = 4000;

function growthOf({ requests, first, last }: Agent): number | undefined {
  return requests < 2 ? undefined : Math.max(0, (last - first) / (requests - 1));
}

/** Makes a function that gives the expected cost of an agent's next `count` requests. */
export function forecaster(ledger: Ledger): (agent: Agent, count: number) => number {
  const recent = ledger.agents.filter((agent) => agent.id !== MAIN && agent.requests > 0)
    .slice(-RECENT_WORKERS);
  const largest = (sizes: number[]): number | undefined =>
    sizes.length > 0 ? Math.max(...sizes) : undefined;
  // A new worker starts from an empty context, as the lead once did.
  const opening = largest(recent.map((agent) => agent.first)) ?? agentOf(ledger, MAIN).first;
  const workerGrowth = largest(recent.flatMap((agent) => growthOf(agent) ?? []));

  return (agent, count) => {
    const size = agent.requests > 0 ? agent.last : opening;
    const growth = growthOf(agent) ?? (agent.id === MAIN ? undefined : workerGrowth) ??
      Math.min(size / 2, MAX_UNKNOWN_GROWTH);
    const next = agent.requests > 0 ? size + growth : size;
    return count * next + growth * count * (count - 1) / 2;
  };
}

/** The cost of the requests under way, a final report from each worker and the lead's wrap-up. */
export function reserveOf(ledger: Ledger, now: number): number {
  const forecast = forecaster(ledger);
  const workers = runningWorkers(ledger, now);
  const awaited = awaitedWorkers(ledger, now).length;
  const lead = agentOf(ledger, MAIN);
  const isWorking = isActive(lead, now);
  if (workers.length + awaited === 0 && !isWorking) return 0;

  // A lead that is running tools will send their results before anything can wake it.
  const stillToSend = (isWorking && !lead.inFlight ? 1 : 0) + ledger.wakeUps;
  let reserve = forecast(lead, (lead.inFlight ?? 0) + Math.max(1, stillToSend));
  for (const worker of workers) {
    reserve += forecast(worker, (worker.inFlight ?? 0) + (worker.told ? 0 : 1));
  }
  const lagging = ledger.agents.filter((agent) => isLagging(agent, now));
  for (const worker of lagging) reserve += forecast(worker, worker.inFlight!);
  return reserve + awaited * forecast(newAgent(""), 2);
}
