// One call, as one transaction: count what was spent, run the hooks, and keep their state.

import { nextInLine } from "../../lib/budget/agents.ts";
import { bandOf } from "../../lib/budget/band.ts";
import { decideBudget } from "../../lib/budget/decide_budget.ts";
import type { Ledger } from "../../lib/budget/ledger.ts";
import { holdForQuestion, QUESTION } from "../../lib/budget/question.ts";
import type { Decision } from "../../lib/core/decision.ts";
import { type Event, MAIN } from "../../lib/core/event.ts";
import { gateFor } from "../../lib/core/features.ts";
import { runHooks } from "../../lib/core/hook.ts";
import { BUILT_IN_HOOKS, type Context } from "../../lib/hooks.ts";
import { messageOf } from "../../lib/json.ts";
import type { PlanReading } from "../../lib/spend/plan.ts";
import type { Settings } from "../config.ts";
import type { Call, Message } from "../hosts/host.ts";
import { versionOf } from "../hosts/mod.ts";
import { follow } from "../meter/catch_up.ts";
import { otherSpend } from "../meter/other_spend.ts";
import { logFault } from "../store/log.ts";
import type { Client, Session } from "../store/records.ts";
import { blindSpots } from "./blind_spots.ts";
import { countFacts, countPlan, peersOf, publish } from "./budgets.ts";
import { callingClient, dropClient, stopMetering } from "./clients.ts";
import { quietRuns, readTranscripts } from "./count.ts";
import type { Services } from "./services.ts";
import { enterSession, findRun, noteRecent } from "./sessions.ts";
import { type Shared, transact, type Transaction } from "./transaction.ts";

export interface Outcome {
  decision: Decision;
  problems: string[];
  /** Other runs that are to be closed, once our locks are free. */
  quiet: string[];
  /** The held events that may be raised again. */
  wake?: string[];
  /** The lines that a plugin shows beside the prompt. */
  band?: string[];
}

/** Who is calling, as the first step of the transaction has found. */
interface Caller {
  message: Message;
  call: Call;
  session: Session;
  client: Client;
  settings: Settings;
  isNew: boolean;
  isRepeat: boolean;
  plan: PlanReading[];
}

/** Hosts drop what a subagent's command hook says to the user, and all at a session's end. */
export function isShown({ relay }: Message, { events }: Call): boolean {
  return relay !== undefined ||
    events.some(({ agent, kind }) => agent === MAIN && kind !== "session-end");
}

function has({ events }: Call, ...kinds: Event["kind"][]): boolean {
  return events.some(({ kind }) => kinds.includes(kind));
}

export function decideCall(message: Message, call: Call, services: Services): Promise<Outcome> {
  const { id, isFork } = findRun(services, message, call);
  let caller: Caller;

  function read(transaction: Transaction): void {
    const { run, now } = transaction;
    const isNew = !run.sessions.some(({ id, project }) => id === call.session && project);
    const session = enterSession(run, message, call);
    if (isFork) session.forkedAt ??= now;
    const client = callingClient(transaction, call.pid, session.id);
    client.attended = call.attended ?? client.attended;
    const settings = services.loadConfig(session.project, session.runBudget);
    const isRepeat = message.relay !== undefined && client.last?.id === message.relay.id;
    caller = { message, call, session, client, settings, isNew, isRepeat, plan: call.plan ?? [] };
    if (!isRepeat) meter(transaction, caller);
  }
  return transact(services, id, read, (transaction, shared) => decide(transaction, shared, caller));
}

/** A request is counted as its plugin reports it, or else from the transcripts. Never from both. */
function meter(transaction: Transaction, caller: Caller): void {
  const { run, now } = transaction;
  const { message, call, session, client } = caller;
  const isBoundary = has(call, "session-start", "session-end", "compacted");
  if (!message.relay && !isBoundary && call.events.length > 0) stopMetering(run, client);
  if (call.subagent) follow(session, call.subagent.agent, call.subagent.path);

  if (client.metering === undefined || isBoundary) {
    const expected = call.events.map(({ agent }) => agent);
    const plan = readTranscripts(
      transaction,
      isBoundary || has(call, "stop", "workers-done"),
      expected,
    );
    if (plan.length > 0) caller.plan = plan;
  }
  if (client.metering || call.meters) client.metering = [client.metering?.[0] ?? now, now];
  if (client.metering && call.spend) {
    const id = session.countsAs ?? session.id;
    transaction.facts.push({ ...call.spend, at: now, session: id, metered: true });
  }
}

function decide(transaction: Transaction, shared: Shared, caller: Caller): Outcome {
  const { services, run, now, facts } = transaction;
  const { message, call, session, client, settings: { config, problems, badBudget } } = caller;
  const { pid, usd } = call;
  const budgets = countFacts(transaction, shared, config, pid);
  if (message.relay && !caller.isRepeat) {
    const other = otherSpend(client, run.ledger, {
      pid,
      session: session.id,
      usd,
      spends: facts,
      now,
    })
      .map((spend) => ({ ...spend, session: session.countsAs ?? session.id }));
    if (other.length > 0) countFacts({ ...transaction, facts: other }, shared, config, pid);
    facts.push(...other);
  }
  countPlan(transaction, shared, budgets, message.host, caller.plan);

  const before = run.ledger;
  const context: Context = {
    now,
    budgets,
    peers: peersOf(services, shared, budgets, run),
    config,
    settings: config.budget,
    badBudget,
    can: gateFor(message.host, () => versionOf(message, call)),
    client: pid,
    attended: client.attended ?? false,
    feedback: message.env.HOOKKIT_SUBAGENT_FEEDBACK === "1",
    plan: shared.totals.plans[message.host],
    project: session.project,
    agents: before.agents,
    ...call.route,
  };
  const decision = caller.isRepeat ? client.last!.decision : runAll(transaction, caller, context);
  const isBulky = decision.output ?? decision.messages;
  if (message.relay) client.last = isBulky ? undefined : { id: message.relay.id, decision };
  if (has(call, "session-end")) dropClient(transaction, pid);
  publish(transaction, shared, before, context);

  const isOpening = caller.isNew || has(call, "session-start", "prompt");
  if (caller.isNew || has(call, "prompt")) {
    const seen = {
      at: now,
      version: versionOf(message, call),
      inProcess: message.relay !== undefined,
    };
    noteRecent(services.store, {
      session: session.id,
      host: message.host,
      project: session.project,
      ...seen,
    });
  }
  const blind = blindSpots(message, call, session, run.ledger, context);
  return {
    decision,
    problems: [
      ...transaction.problems,
      ...problems,
      ...shared.problem ? [shared.problem] : [],
      ...blind,
    ]
      .filter((problem) => !decision.deny?.includes(problem)),
    quiet: isOpening ? quietRuns(services, shared, run.id) : [],
    ...context.canHold &&
      { wake: wakeable(run.ledger, context), band: bandOf(run.ledger, context) },
  };
}

function runAll(
  transaction: Transaction,
  { message, call, session }: Caller,
  context: Context,
): Decision {
  const { services: { store }, run, now } = transaction;
  const kept = { ...session.states, budget: run.ledger };
  const { decision, states: { budget, ...states }, faults } = runHooks(
    BUILT_IN_HOOKS,
    call.events,
    kept,
    context,
  );
  run.ledger = budget as Ledger;
  const { agent = MAIN } = call.events.find(({ kind }) => kind === "step") ?? {};
  if (decision.stop && agent !== MAIN && context.can("stopAgent")) {
    // The host reports no end for a subagent that a hook has stopped.
    const end: Event = { kind: "worker-stop", agent, type: "", continued: true, failed: true };
    run.ledger = decideBudget(end, run.ledger, context).ledger;
  }
  session.states = states;
  for (const { hook, error } of faults) {
    logFault(store, now, `The ${hook} hook failed`, error);
    transaction.problems.push(`The ${hook} hook failed: ${messageOf(error)}`);
  }
  const notify = [session.unshown, decision.notify].filter(Boolean).join("\n") || undefined;
  session.unshown = isShown(message, call) ? undefined : notify;
  return { ...decision, notify: isShown(message, call) ? notify : undefined };
}

function wakeable(ledger: Ledger, context: Context): string[] {
  if (holdForQuestion(ledger, context)) return [];
  return [QUESTION, nextInLine(ledger, context.client)?.id ?? []].flat();
}
