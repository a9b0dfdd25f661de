import { decide } from "../../lib/decide.ts";
import { type Action, MAIN } from "../../lib/event.ts";
import { type Gate, gateFor, type HostName } from "../../lib/features.ts";
import { messageOf } from "../../lib/json.ts";
import { printable } from "../../lib/printable.ts";
import { triggersAny } from "../../lib/sentinels/rules.ts";
import { loadConfig } from "../config.ts";
import { stateFolder, variable } from "../folders.ts";
import { realFolder } from "../files.ts";
import type { Call, Host } from "../hosts/host.ts";
import type { Briefing } from "../in_process/briefing.ts";
import { logFault } from "../state/faults.ts";
import { prune } from "../state/prune.ts";
import { findSession, saveSession, sessionOf } from "../state/sessions.ts";
import { withLock } from "../state/store.ts";
import { isFirstWarning } from "../state/warnings.ts";
import { openMeter } from "./meter.ts";
import { shortenResults } from "./results.ts";

export interface Request {
  name: HostName;
  host: Host;
  call: Call;
  /** Set when an in-process adapter calls: the account that it meters already, or "". */
  metering?: string;
}

/** Takes one hook call through the decisions and the stored state. */
export function handleCall(request: Request): Briefing | { actions: Action[] } {
  const { call, metering } = request;
  let cuts: Action[] = [];
  try {
    const tools = call.events.some(({ kind }) => kind === "tool") ? checkTools(request) : undefined;
    cuts = tools?.cuts ?? cuts;
    // Most tool calls match no rule, and need not wait for the lock.
    const needsState = metering !== undefined || tools?.matchRule ||
      call.events.some(({ kind }) => kind !== "tool");
    if (!needsState) return { actions: cuts };
    const briefing = withLock(() => decideUnderLock(request));
    return { ...briefing, actions: cuts.concat(briefing.actions) };
  } catch (error) {
    return { actions: cuts.concat(reportFault(call, error)) };
  }
}

function checkTools(request: Request): { cuts: Action[]; matchRule: boolean } {
  const { call } = request;
  const { project } = findSession(call.session) ?? {};
  const { config } = loadConfig(project || realFolder(call.project));
  return {
    cuts: shortenResults(call.events, config, gateOf(request)),
    matchRule: call.events.some((event) => triggersAny(config.sentinels, event)),
  };
}

function reportFault(call: Call, error: unknown): Action[] {
  logFault(`${call.events[0]?.kind ?? "call"} of session ${call.session}: ${messageOf(error)}`);
  return warnings(call, [`Budgets and reminders are not holding. ${messageOf(error)}`]);
}

function versionOf({ host, call }: Request): string | undefined {
  return variable("HOOKKIT_HOST_VERSION") ?? host.version(call, variable);
}

function gateOf(request: Request): Gate {
  return gateFor(request.name, () => versionOf(request));
}

function decideUnderLock(request: Request): Briefing {
  const { name, host, call, metering } = request;
  const now = Date.now();
  const session = sessionOf(call, name, now);
  session.runBudget = variable("HOOKKIT_BUDGET");
  const { config, problems } = loadConfig(session.project, session.runBudget);
  if (!session.seen || call.events.some(({ kind }) => kind === "prompt")) {
    session.seen = { at: now, version: versionOf(request), inProcess: metering !== undefined };
  }

  const meter = openMeter({ call, host, session, config, now, metering });
  const { account, budgets, peers } = meter;
  const feedback = variable("HOOKKIT_SUBAGENT_FEEDBACK") === "1";
  const { attended = true } = session;
  const { actions, ledger, sentinels } = decide(
    call.events,
    { ledger: account?.ledger, sentinels: session.sentinels },
    { now, config, budgets, peers, can: gateOf(request), attended, feedback },
  );
  if (account && ledger) account.ledger = ledger;
  session.sentinels = sentinels ?? session.sentinels;
  saveSession(session);
  meter.close();
  if (call.events.some(({ kind }) => kind === "session-start")) {
    prune(now);
  }

  const moduleFault = variable("HOOKKIT_IN_PROCESS_FAULT");
  if (moduleFault && isFirstWarning(call.session, moduleFault)) logFault(moduleFault);
  const troubles = problems.concat(meter.problems);
  if (troubles.length > 0) actions.push(...warnings(call, troubles));
  return { actions, session, config, attended, feedback, stateFolder: stateFolder() };
}

/** Tells the user of each problem once a session, at an event whose message the host shows. */
function warnings({ session, events }: Call, problems: string[]): Action[] {
  if (!events.some(({ agent, kind }) => agent === MAIN && kind !== "session-end")) return [];
  return problems
    // A temporary file's name differs at each call, and is still the same problem.
    .filter((problem) => isFirstWarning(session, problem.replace(/\.\d+\.tmp/g, "")))
    .map((problem) => ({ kind: "tell-user", text: `hookkit: ${printable(problem)}` }));
}
