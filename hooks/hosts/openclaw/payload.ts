// A payload is an event of OpenClaw's, with its `hook` and the plugin's names for who raised it.

import { type Event, MAIN, type ToolCall } from "../../../lib/event.ts";
import { asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { nameInFolder } from "../../../lib/paths.ts";
import { patchedFiles } from "../codex/patch.ts";
import type { Call } from "../host.ts";
import { outputOf } from "./result.ts";

export function read(payload: JsonObject): Call {
  const session = asText(payload.session);
  if (session === undefined) throw new TypeError("the payload has no session");
  const project = asText(payload.project) ?? ".";
  const event = eventOf(payload, project);
  // A person's message in a chat has a channel. `openclaw agent`, cron and heartbeats are unwatched.
  const attended = event?.kind === "prompt" && !isWakeUp(payload)
    ? event.human && payload.channel !== undefined
    : undefined;
  return { session, project, events: event ? [event] : [], attended };
}

function isWakeUp({ inputProvenance }: JsonObject): boolean {
  return (asObject(inputProvenance).kind ?? "external_user") !== "external_user";
}

function eventOf(payload: JsonObject, project: string): Event | undefined {
  const agent = asText(payload.agent) ?? MAIN;
  switch (payload.hook) {
    case "before_prompt_build":
      return { kind: "prompt", agent, human: payload.trigger === "user" && !isWakeUp(payload) };
    case "sessions_spawn":
      return { kind: "dispatch", agent, of: "worker", background: true };
    case "subagent_spawned":
      return { kind: "worker-start", agent, type: "subagent" };
    case "tool_result":
      return { kind: "tool", agent, call: toolCallOf(payload, project), output: outputOf(payload) };
    case "step":
      return { kind: "step", agent };
    case "agent_end": {
      if (agent !== MAIN) return { kind: "worker-stop", agent, type: "subagent", continued: false };
      const workers = asList(payload.workers).map(String);
      return { kind: "stop", agent, continued: false, running: { workers, workflows: 0 } };
    }
  }
}

function toolCallOf({ toolName, args, isError, result }: JsonObject, project: string): ToolCall {
  // Rules are about calls that succeeded, and a failed one is only here to be shortened.
  if (isError || asObject(asObject(result).details).exitCode) return { tool: "" };
  // Most tools are reached through this wrapper.
  const { id, args: inner } = toolName === "tool_call" ? asObject(args) : { id: toolName, args };
  const [tool, input] = [asText(id)?.split(":").at(-1) ?? "", asObject(inner)];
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
