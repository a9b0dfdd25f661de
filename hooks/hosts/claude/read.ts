import { type Event, MAIN } from "../../../lib/core/event.ts";
import { asList, asObject, asText, asTime, type JsonObject } from "../../../lib/json.ts";
import type { PlanReading } from "../../../lib/spend/plan.ts";
import { costOf } from "../../../lib/spend/usage.ts";
import { readText } from "../../files.ts";
import { PROTOCOL } from "../../relay/protocol.ts";
import type { Call, Host, Message } from "../host.ts";
import { taskOf } from "../sizes.ts";
import { MODULE_FILE, pluginFolder } from "./folders.ts";
import { eventsOf, isAttended } from "./payload.ts";
import { usageOf } from "./transcript.ts";

const IN_PROCESS = { gatesRequests: true, canHold: true, command: "/budget" };
const WINDOWS = new Map<unknown, PlanReading["window"]>([["five_hour", "five-hour"], [
  "seven_day",
  "week",
]]);

export function read(message: Message): ReturnType<Host["read"]> {
  const { payload, env, pid, relay } = message;
  const project = env.CLAUDE_PROJECT_DIR || asText(payload.cwd);
  const events = eventsOf(message, project ?? ".");
  const session = asText(payload.session_id);
  if (session === undefined) {
    if (events.length > 0) throw new TypeError("the payload has no session_id");
    return undefined;
  }
  const call = { session, project, transcript: asText(payload.transcript_path), events, pid };
  if (relay) return { ...call, route: IN_PROCESS, givesPlan: true, ...inProcess(payload) };

  // Copilot CLI also runs a project's Claude hooks. A claude below it names its own session.
  if (env.COPILOT_CLI && env.CLAUDE_CODE_SESSION_ID !== session) return { stranger: "Copilot CLI" };
  if (message.own) return call;
  const [starts, leaves] = ["SessionStart", "SessionEnd"].map((name) =>
    payload.hook_event_name === name
  );
  const isTaken = env.HOOKKIT_IN_PROCESS === session && !starts && !leaves;
  if (isTaken || (events.length === 0 && !leaves)) return undefined;
  // The plugin of 0.1.0 stands down at an empty answer, and the command hooks get the same event.
  if (env.HOOKKIT_METERING !== undefined) return undefined;
  const isRare = starts || events.some(({ kind }) => kind === "prompt" || kind === "stop");
  const module = isRare && readText(`${pluginFolder(env)}/${MODULE_FILE}`);
  // An older claude that a newer one starts inherits the newer one's variables.
  const isOwn = /^\d+$/.test(env.CLAUDE_PID ?? "") &&
    (env.CLAUDE_PID === pid || !/_2-1-1\d\d_/.test(env.AI_AGENT ?? ""));
  return {
    ...call,
    pid: isOwn ? env.CLAUDE_PID! : pid,
    attended: isAttended(env),
    leaves,
    hasOldPlugin: Boolean(module && !module.includes(PROTOCOL)),
  };
}

/** Reads what only the plugin sends: the host's own `event`, its `result`, and the session's `usage`. */
function inProcess(payload: JsonObject): Partial<Call> {
  const [event, result, usage] = [payload.event, payload.result, payload.usage].map(asObject);
  const agent = asText(event.agentId ?? event.parentAgentId) ?? MAIN;
  const { usd } = asObject(usage.cost);
  const readings = {
    usd: typeof usd === "number" ? usd : undefined,
    plan: planOf(usage.rateLimits),
  };
  const raise = (one: Event): Partial<Call> => ({ events: [one] });
  const id = `${event.tool_use_id}${asObject(event.workflow).agentIndex ?? ""}`;

  switch (payload.hook_event_name) {
    case "turn.step":
      return { meters: true, ...raise({ kind: "request", agent }) };
    case "session.compact":
      return { meters: true, ...readings };
    case "turn.step.done":
    case "session.compact.done": {
      const [counts, model] = [
        usageOf(result.usage),
        asText(asObject(result.usage).model ?? event.model),
      ];
      const kind = payload.hook_event_name === "turn.step.done" ? "turn" : "side";
      return {
        ...readings,
        spend: costOf(counts) > 0 ? { agent, usage: counts, model, kind } : undefined,
      };
    }
    case "agent.spawn":
      // A resume is judged at the message that asks for it. Any other brings a report.
      return event.resume ? {} : raise({
        kind: "dispatch",
        agent,
        id,
        of: "worker",
        background: event.background === true,
        task: taskOf(event.description ?? event.prompt),
        fork: event.fork === true,
        inWorkflow: event.workflow !== undefined,
      });
    case "agent.spawn.done": {
      const [started, child] = [result.model !== undefined, asText(result.agentId)];
      return raise({ kind: "spawned", agent, id: asText(event.key) ?? id, started, child });
    }
    case "turn.complete": {
      // Every run ends here, also one that was interrupted and raises no stop.
      const failed = event.reason !== "answer";
      if (agent === MAIN) return raise({ kind: "interrupt", agent });
      return raise({ kind: "worker-stop", agent, type: "", continued: true, failed });
    }
    case "ui.ask":
      return raise({ kind: "answer", agent, choice: asText(payload.choice) });
    default:
      return readings;
  }
}

function planOf(rateLimits: unknown): PlanReading[] {
  return asList(rateLimits).map(asObject).flatMap(
    ({ kind, percentUsed: percent, resetsAt: reset }) => {
      const [window, resetsAt] = [WINDOWS.get(kind), asTime(reset)];
      return window && resetsAt && typeof percent === "number"
        ? [{ window, percent, resetsAt }]
        : [];
    },
  );
}
