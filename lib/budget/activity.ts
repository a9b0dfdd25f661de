import { type Event, MAIN, type Running } from "../event.ts";
import { type Agent, agentOf, type Ledger, withAgent } from "./ledger.ts";

/** An agent that is silent for this long is taken for lost. The longest tool call is shorter. */
const LOST_AFTER_MS = 30 * 60_000;
/** A dispatch that has started no worker by then was denied by something else, or failed. */
const START_WITHIN_MS = 60_000;

/** On a busy machine a transcript lags by a few responses, and catches up within this time. */
const MAX_LAG = { requests: 4, ms: 30_000 };

/** The fields of an agent that holds no slot and no reserve. */
const AT_REST = { activeAt: undefined, inFlight: undefined };

/** The fields of an agent that has ended after sending `uncounted` requests that are yet to show. */
export function ended(uncounted: number | undefined, now: number): Partial<Agent> {
  return uncounted ? { ...AT_REST, inFlight: uncounted, endedAt: now } : AT_REST;
}

/** Tells a worker that has ended, and whose last requests are paid for but not counted yet. */
export function isLagging(
  { id, inFlight, activeAt, endedAt = -Infinity }: Agent,
  now: number,
): boolean {
  return Boolean(inFlight) && id !== MAIN && activeAt === undefined && now - endedAt < MAX_LAG.ms;
}

export function isActive(agent: Agent, now: number): boolean {
  return agent.activeAt !== undefined && now - agent.activeAt < LOST_AFTER_MS;
}

export function runningWorkers(ledger: Ledger, now: number): Agent[] {
  return ledger.agents.filter((agent) => agent.id !== MAIN && isActive(agent, now));
}

/** When each worker that is still expected to start was dispatched. */
export function awaitedWorkers(ledger: Ledger, now: number): number[] {
  return ledger.dispatched.filter((at) => now - at < START_WITHIN_MS);
}

export function busySlots(ledger: Ledger, now: number): number {
  return runningWorkers(ledger, now).length + awaitedWorkers(ledger, now).length;
}

/** Tells whether the agent has made no request since its last step, and so has read no note. */
export function repeatsStep(before: Ledger, event: Event): boolean {
  return event.kind === "step" && event.response !== undefined &&
    event.response === agentOf(before, event.agent).response;
}

/** Who is running and what they may send after `event`, supposing that it is allowed. */
export function trackActivity(ledger: Ledger, event: Event, now: number): Ledger {
  const agent = agentOf(ledger, event.agent);
  const sending = { activeAt: now, inFlight: 1, stopped: undefined };
  switch (event.kind) {
    case "session-start":
      // Workers outlive /clear, but the lead has forgotten its note.
      return event.origin === "clear"
        ? withAgent(ledger, MAIN, { told: undefined })
        : atRest(ledger);
    case "prompt": {
      // A turn that never stopped was interrupted, and the workers that it waited for with it.
      const wasInterrupted = event.human && agent.id === MAIN && agent.activeAt !== undefined;
      if (wasInterrupted && ledger.wakeUps === 0) ledger = atRest(ledger);
      const wakeUps = Math.max(0, ledger.wakeUps - (event.human ? 0 : 1));
      return withAgent({ ...ledger, wakeUps }, agent.id, sending);
    }
    case "dispatch":
      return {
        ...ledger,
        dispatched: [...awaitedWorkers(ledger, now), ...event.of === "worker" ? [now] : []],
        wakeUps: ledger.wakeUps + (event.background && agent.id === MAIN ? 1 : 0),
      };
    case "worker-start": {
      const dispatched = awaitedWorkers(ledger, now).slice(1);
      const fresh = { ...sending, type: event.type, told: undefined };
      return withAgent({ ...ledger, dispatched }, agent.id, fresh);
    }
    case "request":
      return withAgent(ledger, agent.id, { activeAt: now, inFlight: agent.inFlight || 1 });
    case "step": {
      const uncounted = repeatsStep(ledger, event) ? 0 : agent.inFlight ?? 0;
      const inFlight = 1 + Math.min(uncounted, agent.id === MAIN ? 1 : MAX_LAG.requests);
      // A lead that is mid-turn gets finished work with its next request, at no extra wake-up.
      const wakeUps = agent.id === MAIN
        ? Math.min(ledger.wakeUps, busySlots(ledger, now) + 1)
        : ledger.wakeUps;
      const { response } = event;
      return withAgent({ ...ledger, wakeUps }, agent.id, { activeAt: now, inFlight, response });
    }
    case "workers-done":
      return reconcile(ledger, NOTHING);
    case "worker-stop":
      if (!ledger.agents.includes(agent)) return ledger;
      return withAgent(ledger, agent.id, {
        ...ended(agent.inFlight, now),
        type: agent.type ?? event.type,
      });
    case "stop":
      ledger = withAgent(ledger, agent.id, AT_REST);
      return event.running ? reconcile(ledger, event.running) : ledger;
    case "session-end":
      return atRest(ledger);
    default:
      return ledger;
  }
}

const NOTHING: Running = { workers: [], workflows: 0 };

function atRest(ledger: Ledger): Ledger {
  return { ...reconcile(ledger, NOTHING), wakeUps: 0 };
}

/** Workers can end without an event, so the host's own list has the last word. */
function reconcile(ledger: Ledger, { workers, workflows }: Running): Ledger {
  const isGone = (agent: Agent): boolean =>
    agent.activeAt !== undefined && workflows === 0 && !workers.includes(agent.id);
  const unstarted = workers.filter((id) => agentOf(ledger, id).type === undefined).length;
  return {
    ...ledger,
    agents: ledger.agents.map((agent) => isGone(agent) ? { ...agent, ...AT_REST } : agent),
    dispatched: ledger.dispatched.slice(0, unstarted),
    wakeUps: Math.max(ledger.wakeUps, workers.length + workflows),
  };
}
