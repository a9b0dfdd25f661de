// Follows who is running and what they may send. These functions change the draft that they get.

import { type Event, MAIN, type Running, SOME_SUBAGENT, type Spawn } from "../core/event.ts";
import { hasEnded } from "./agents.ts";
import {
  type Agent,
  type AgentStatus,
  draftOf,
  findAgent,
  type Ledger,
  mainOf,
  newAgent,
} from "./ledger.ts";

/** On a busy machine a transcript lags by a few responses. */
const MAX_LAG = { main: 1, subagent: 4 };
/** A host shows no more of background work's results at once. */
const MAX_UNSENT_REPORTS = 25_000;

/** What an event did to the agents. */
export interface Activity {
  /** The agent that it is about: for a spawn, the new one. */
  agent: Agent;
  /** How many subagents it adds to those that were admitted; negative for a refund. */
  admitted: number;
  /** A step of a response that has had one, so that the agent has read no note since. */
  repeats?: boolean;
  /** A spawn that was held, and is raised again. */
  hasWaited?: boolean;
}

/** Applies an event, supposing that it is allowed. */
export function trackActivity(
  ledger: Ledger,
  event: Event,
  now: number,
  client: string | undefined,
): Activity {
  const main = mainOf(ledger, client);
  const own = (): Agent[] => ledger.agents.filter((agent) => agent.client === client);
  /** Spawns that have started nothing by now were denied. A workflow's go at their own pace. */
  const refundSpawnsOf = (id: string): number =>
    refund(
      ledger,
      own().filter(({ parent, status, reportsBy }) =>
        parent === id && status === "starting" && reportsBy !== "workflow"
      ),
    );

  switch (event.kind) {
    case "session-start":
      // Subagents outlive /clear, but the main agent has forgotten its note and its context.
      if (event.origin === "clear") Object.assign(main, { told: undefined, last: main.first });
      else endAll(ledger, client, now);
      return { agent: main, admitted: 0 };
    case "session-end":
      endAll(ledger, client, now);
      return { agent: main, admitted: 0 };
    case "prompt": {
      const wakeUps = event.human ? 0 : Math.max(0, (main.wakeUps ?? 0) - 1);
      const isMidTurn = main.status === "running" && main.inFlight.length > 0;
      main.unsent = Math.max(main.unsent, event.tokens ?? 0);
      if (event.workflow) main.workflows = Math.max(0, (main.workflows ?? 0) - 1);
      if (!isMidTurn) send(main, [], now);
      Object.assign(main, { wakeUps, hasWorkflowNews: undefined, stopReason: undefined });
      return { agent: main, admitted: event.human ? refundSpawnsOf(MAIN) : 0 };
    }
    case "dispatch":
      if (event.of !== "workflow") return spawn(ledger, event, now, client);
      main.workflows = (main.workflows ?? 0) + 1;
      return { agent: main, admitted: 0 };
    case "spawned": {
      const spawned = own().filter(({ id, unconfirmed }) => id === event.id && unconfirmed);
      if (!event.started) return { agent: main, admitted: refund(ledger, spawned) };
      for (const agent of spawned) {
        agent.unconfirmed = undefined;
        if (event.child && !findAgent(ledger, event.child)) agent.id = event.child;
      }
      return { agent: main, admitted: 0 };
    }
    case "worker-start": {
      const { agent, isNew } = heardFrom(ledger, event.agent, now, client, event.inWorkflow);
      agent.type = event.type;
      if (agent.inFlight.length === 0) send(agent, [], now);
      return { agent, admitted: isNew ? 1 : 0 };
    }
    case "tool":
    case "request":
    case "step": {
      const { agent } = heardFrom(ledger, event.agent, now, client);
      if (event.kind === "tool") agent.unsent += event.tokens ?? 0;
      if (event.kind === "request" && agent.inFlight.length === 0) send(agent, [], now);
      if (event.kind !== "step") return { agent, admitted: 0 };
      const repeats = Boolean(event.ofOneCall && agent.stepped);
      step(agent, repeats, now);
      return { agent, repeats, admitted: repeats ? 0 : refundSpawnsOf(agent.id) };
    }
    case "worker-stop": {
      const agent = findAgent(ledger, event.agent) ?? newAgent(event.agent, "finished", now);
      agent.type ??= event.type || undefined;
      end(ledger, agent, event.failed ? "stopped" : agent.told ? "cut-short" : "finished", now);
      return { agent, admitted: refundSpawnsOf(agent.id) };
    }
    case "workers-done":
      for (const agent of own()) if (agent.id !== MAIN) end(ledger, agent, "finished", now);
      return { agent: main, admitted: 0 };
    case "stop":
    case "interrupt": {
      Object.assign(main, { status: "idle", activeAt: now, inFlight: [] });
      const admitted = refundSpawnsOf(MAIN);
      if (event.kind === "stop" && event.running) takeHostsWord(ledger, main, event.running, now);
      return { agent: main, admitted };
    }
    default:
      return { agent: main, admitted: 0 };
  }
}

/** Gives a ledger in which a host process that has gone holds nothing. */
export function releaseClient(before: Ledger, client: string, now: number): Ledger {
  const ledger = draftOf(before);
  const main = mainOf(ledger, client);
  endAll(ledger, client, now);
  main.client = undefined;
  ledger.agents = ledger.agents.filter((one) => one === main || one.id !== MAIN || one.client);
  return ledger;
}

/** Ends a subagent, and notes what its end means for the main agent. */
export function end(ledger: Ledger, agent: Agent, status: AgentStatus, now: number): void {
  if (hasEnded(agent)) return;
  const wasLimited = agent.told || agent.stopReason || status === "not-started";
  Object.assign(agent, { status, activeAt: now, unconfirmed: undefined });
  if (status === "finished" || status === "cut-short") ledger.done = (ledger.done ?? 0) + 1;
  if (wasLimited && status !== "finished") {
    ledger.undone = [...ledger.undone, { task: agent.task ?? `subagent ${agent.id}`, status }];
  }
  if (!agent.reportsBy || agent.reportsBy === "poll" || agent.parent !== MAIN) return;
  const main = mainOf(ledger, agent.client);
  if (agent.reportsBy === "workflow") main.hasWorkflowNews = true;
  else if (status !== "not-started") main.wakeUps = (main.wakeUps ?? 0) + 1;
  const withReport = Math.min(main.unsent + (agent.last?.output ?? 0), MAX_UNSENT_REPORTS);
  main.unsent = Math.max(main.unsent, withReport);
}

function send(agent: Agent, uncounted: number[], now: number): void {
  const status = hasEnded(agent) ? agent.status : "running";
  Object.assign(agent, {
    status,
    activeAt: now,
    inFlight: [...uncounted, agent.unsent],
    unsent: 0,
  });
}

function step(agent: Agent, repeats: boolean, now: number): void {
  const uncounted = agent.inFlight.slice(-MAX_LAG[agent.id === MAIN ? "main" : "subagent"]);
  if (repeats) agent.unsent += uncounted.pop() ?? 0;
  send(agent, uncounted, now);
  // An agent that is mid-turn gets finished work with its next request, at no extra wake-up.
  Object.assign(agent, { stepped: true, wakeUps: undefined, hasWorkflowNews: undefined });
}

function spawn(
  ledger: Ledger,
  event: Spawn & { agent: string },
  now: number,
  client?: string,
): Activity {
  const { of, task, child, inWorkflow, background, polled } = event;
  // A message to a subagent that is running starts nothing. A teammate's name is its type.
  const running = child &&
    ledger.agents.find((one) => [one.id, one.type].includes(child) && one.status === "running");
  if (running) return { agent: running, admitted: 0 };
  const id = event.id ?? `spawn-${now}-${ledger.agents.length}`;
  let agent = ledger.agents.find((one) => one.id === id && one.status === "waiting");
  const hasWaited = agent !== undefined;
  if (agent === undefined) {
    const earlier = event.fork ? event.agent : child;
    const { last, model } = earlier && findAgent(ledger, earlier, client) || {};
    const reportsBy = inWorkflow
      ? "workflow"
      : background
      ? "wake-up"
      : polled
      ? "poll"
      : undefined;
    agent = {
      ...newAgent(id, "waiting", now, client),
      task,
      parent: event.agent,
      reportsBy,
      last,
      model,
    };
    ledger.agents.push(agent);
  }
  const counted = of === "worker";
  Object.assign(agent, { status: "starting", activeAt: now, unconfirmed: { counted } });
  return { agent, admitted: counted ? 1 : 0, hasWaited };
}

function refund(ledger: Ledger, spawns: Agent[]): number {
  const failed = spawns.filter(({ unconfirmed }) => unconfirmed);
  ledger.agents = ledger.agents.filter((agent) => !failed.includes(agent));
  return -failed.filter((one) => one.status === "starting" && one.unconfirmed!.counted).length;
}

/** An agent that shows life is running. Where the host names no spawn, it is the oldest open one. */
function heardFrom(
  ledger: Ledger,
  id: string,
  now: number,
  client: string | undefined,
  inWorkflow = false,
): { agent: Agent; isNew: boolean } {
  if (id === SOME_SUBAGENT) return { agent: newAgent(id, "running", now), isNew: false };
  const known = findAgent(ledger, id, client);
  const spawn = known && !hasEnded(known)
    ? known
    : ledger.agents.find((one) =>
      one.status === "starting" && one.client === client &&
      inWorkflow === (one.reportsBy === "workflow")
    );
  // Tools that were under way when it was stopped do not bring it back.
  if (known?.stopReason && !spawn) return { agent: known, isNew: false };

  const agent = known ?? spawn ?? newAgent(id, "running", now);
  if (!known && !spawn) ledger.agents.push(agent);
  if (known && spawn && spawn !== known) {
    const { parent, reportsBy, task = known.task } = spawn;
    Object.assign(known, { parent, reportsBy, task, told: undefined, stopReason: undefined });
    ledger.agents = ledger.agents.filter((one) => one !== spawn);
  }
  if (inWorkflow) Object.assign(agent, { parent: MAIN, reportsBy: "workflow" });
  const isNew = !spawn && agent.type === undefined;
  Object.assign(agent, { id, client, status: "running", activeAt: now, unconfirmed: undefined });
  return { agent, isNew };
}

/** Subagents can end without an event, so the host's own list has the last word. */
function takeHostsWord(ledger: Ledger, main: Agent, running: Running, now: number): void {
  const { workers, workflows, isPartial } = running;
  const own = ledger.agents.filter((one) => one.id !== MAIN && one.client === main.client);
  const { wakeUps = 0, hasWorkflowNews } = main;
  const hasUnstarted = workers.some((id) => !findAgent(ledger, id));
  for (const agent of own) {
    // The list has neither a workflow's subagents nor those of another subagent.
    const mayBeUnlisted = agent.parent === MAIN && agent.reportsBy !== "workflow"
      ? agent.status === "starting" && hasUnstarted
      : workflows + workers.length > 0;
    if (workers.includes(agent.id)) agent.reportsBy = "wake-up";
    else if (!mayBeUnlisted && !isPartial) end(ledger, agent, "stopped", now);
  }
  Object.assign(main, { workflows, wakeUps: wakeUps + (hasWorkflowNews && !workflows ? 1 : 0) });
}

function endAll(ledger: Ledger, client: string | undefined, now: number): void {
  const own = ledger.agents.filter((agent) => agent.client === client);
  refund(ledger, own);
  for (const agent of own) {
    if (agent.id !== MAIN) end(ledger, agent, "stopped", now);
    agent.inFlight = [];
  }
  const atRest = { status: "idle", wakeUps: 0, workflows: 0, hasWorkflowNews: undefined };
  Object.assign(mainOf(ledger, client), atRest);
}
