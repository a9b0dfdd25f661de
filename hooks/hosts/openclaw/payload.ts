// A payload is an event of OpenClaw's, with its `hook` and the plugin's names for who raised it.

import { type Event, MAIN, type ToolCall } from "../../../lib/core/event.ts";
import { asCount, asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { nameInFolder } from "../../../lib/paths.ts";
import { costOf, KINDS, NO_USAGE } from "../../../lib/spend/usage.ts";
import { patchedFiles } from "../codex/patch.ts";
import type { Call, Message } from "../host.ts";
import { taskOf, tokensOf } from "../sizes.ts";
import { outputOf } from "./result.ts";

export function read({ payload, pid, relay }: Message): Call {
  if (relay === undefined) {
    throw new Error(
      "the OpenClaw plugin is from another version. Run: hookkit install --host openclaw",
    );
  }
  const session = asText(payload.session);
  if (session === undefined) throw new TypeError("the payload has no session");
  const project = asText(payload.project);
  const agent = asText(payload.agent) ?? MAIN;
  const events = eventsOf(payload, agent, project ?? ".");
  // A person's message in a chat has a channel. `openclaw agent`, cron and heartbeats are unwatched.
  const attended = events[0]?.kind === "prompt" && !isWakeUp(payload)
    ? events[0].human && payload.channel !== undefined
    : undefined;
  const spend = spendOf(payload, agent);
  return { session, project, events, attended, pid, sharesProcess: true, meters: true, spend };
}

function spendOf({ hook, usage, model, tokenCount }: JsonObject, agent: string): Call["spend"] {
  // Compaction reports no usage, but it reads the whole context.
  if (hook === "before_compaction") {
    return { agent, usage: { ...NO_USAGE, input: asCount(tokenCount) }, kind: "estimate" };
  }
  const counts = { ...NO_USAGE };
  for (const kind of KINDS) counts[kind] = asCount(asObject(usage)[kind]);
  if (costOf(counts) === 0) return undefined;
  const spend = { agent, usage: counts, model: asText(model) ?? "unknown" };
  // An aborted request reports no usage, but it sent at least what the one before it did.
  return hook === "request_aborted"
    ? { ...spend, usage: { ...counts, output: 0 }, kind: "estimate" }
    : spend;
}

function isWakeUp({ inputProvenance }: JsonObject): boolean {
  return (asObject(inputProvenance).kind ?? "external_user") !== "external_user";
}

function eventsOf(payload: JsonObject, agent: string, project: string): Event[] {
  const start: Event = { kind: "worker-start", agent, type: "subagent" };
  switch (payload.hook) {
    case "before_prompt_build":
      if (agent !== MAIN) return [start];
      return [{ kind: "prompt", agent, human: payload.trigger === "user" && !isWakeUp(payload) }];
    case "subagent_spawned":
      return [start];
    case "model_call_started":
      return [{ kind: "request", agent }];
    case "before_tool_call": {
      const { task, sessionKey } = asObject(payload.params);
      const of = payload.toolName === "sessions_spawn" ? "worker" : "follow-up";
      // A subagent's message may be its report.
      if (of === "follow-up" && agent !== MAIN) return [];
      const id = asText(payload.toolCallId);
      return [{
        kind: "dispatch",
        agent,
        of,
        background: true,
        id,
        task: taskOf(task),
        child: asText(sessionKey),
      }];
    }
    case "tool_result": {
      const output = outputOf(payload);
      const tokens = Math.min(tokensOf(output.result.texts), (output.atMost ?? Infinity) / 4);
      const { isError, result, toolName, args } = payload;
      const failed = Boolean(isError || asObject(asObject(result).details).exitCode);
      // Most tools are reached through this wrapper.
      const { id, args: inner } = toolName === "tool_call"
        ? asObject(args)
        : { id: toolName, args };
      const input = asObject(inner);
      const call = toolCallOf(asText(id)?.split(":").at(-1) ?? "", input, project);
      const calls = [{ ...call, input, result: output.result.texts.join("\n"), failed }];
      return [
        { kind: "tool", agent, call: failed ? undefined : call, output, tokens },
        { kind: "step", agent, ofOneCall: true, calls },
      ];
    }
    case "agent_end":
      if (agent === MAIN) {
        const running = { workers: asList(payload.subagents).map(String), workflows: 0 };
        return [{ kind: "stop", agent, continued: false, running }];
      }
      return [{ kind: "worker-stop", agent, type: "subagent", continued: false }];
    default:
      return [];
  }
}

function toolCallOf(tool: string, input: JsonObject, project: string): ToolCall {
  const path = asText(input.path) ?? "";
  switch (tool) {
    case "exec":
      return { tool, shell: asText(input.command) };
    case "read":
      return { tool, command: /([^\\/]+)[\\/]SKILL\.md$/.exec(path)?.[1] };
    case "sessions_spawn":
      return { tool, agent: asText(input.agentId) ?? "subagent" };
    case "write":
    case "edit":
      return { tool, write: [nameInFolder(project, path)] };
    case "apply_patch":
      return { tool, write: patchedFiles(project, input.input) };
    default:
      return { tool };
  }
}
