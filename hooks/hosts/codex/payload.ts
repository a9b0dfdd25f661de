import { type Event, MAIN, type ToolCall } from "../../../lib/core/event.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import type { Call, Message } from "../host.ts";
import { resultText, taskOf, tokensOf } from "../sizes.ts";
import { hasFailed } from "./outcome.ts";
import { patchedFiles } from "./patch.ts";
import { headOf } from "./transcript.ts";

/** The tools that set a worker going. Codex may put a namespace before each, with no separator. */
export const DISPATCH_TOOL =
  /^(collaboration|multi_agent_v1)?(spawn_agent|followup_task|send_input)$/;

export function read({ payload, pid, own }: Message): Call | undefined {
  const project = asText(payload.cwd) ?? ".";
  const agent = asText(payload.agent_id) ?? MAIN;
  const events = eventsOf(payload, agent, project, own);
  const session = asText(payload.session_id);
  if (session === undefined) {
    if (events.length > 0) throw new TypeError("the payload has no session_id");
    return undefined;
  }
  // Inside a worker, `transcript_path` is the worker's own.
  const path = asText(payload.agent_transcript_path) ?? asText(payload.transcript_path);
  const transcript = agent === MAIN ? path : undefined;
  const isPrompt = events[0]?.kind === "prompt";
  return {
    session,
    project,
    transcript,
    subagent: agent !== MAIN && path ? { agent, path } : undefined,
    events,
    attended: isPrompt && transcript ? headOf(transcript).source !== "exec" : undefined,
    pid,
    // One daemon can serve many terminals.
    sharesProcess: true,
    leaves: payload.hook_event_name === "SessionEnd",
    givesPlan: true,
  };
}

/** Codex cuts a result to this by itself. */
const MAX_RESULT_TOKENS = 12_000;

function eventsOf(payload: JsonObject, agent: string, project: string, own = false): Event[] {
  const type = asText(payload.agent_type) ?? "";
  const tool = asText(payload.tool_name) ?? "";
  const [input, id] = [asObject(payload.tool_input), asText(payload.tool_use_id)];
  const continued = payload.stop_hook_active === true;
  switch (payload.hook_event_name) {
    case "SessionStart": {
      const { source } = payload;
      if (source === "compact" || agent !== MAIN) return [];
      const known = source === "resume" || source === "fork" || source === "clear";
      return [{ kind: "session-start", agent, origin: known ? source : "new" }];
    }
    case "SessionEnd":
      return agent === MAIN ? [{ kind: "session-end", agent }] : [];
    case "UserPromptSubmit": {
      if (agent !== MAIN) return [];
      // A person runs a skill by writing `$name` anywhere in the prompt.
      const skills = new Set(asText(payload.prompt)?.match(/(?<=(?:^|[\s[(])\$)\w(?:[\w:-]*\w)?/g));
      const commands = [...skills].map((name): Event => ({ kind: "command", agent, name }));
      return [{
        kind: "prompt",
        agent,
        human: true,
        text: asText(payload.prompt),
        tokens: tokensOf([asText(payload.prompt) ?? ""]),
      }, ...commands];
    }
    case "PreToolUse": {
      if (own) {
        return [{
          kind: "before-tool",
          agent,
          call: { ...toolCallOf(tool, input, project), input },
        }];
      }
      if (!DISPATCH_TOOL.test(tool)) return [];
      // A worker's end never wakes the lead, which has to wait for it with a tool.
      const of = tool.endsWith("spawn_agent") ? "worker" : "follow-up";
      const { task_name, message, target, fork_context, fork_turns } = input;
      const fork = fork_context === true || fork_turns === "all";
      const spawn = {
        id,
        polled: true,
        task: taskOf(task_name ?? message),
        child: asText(target),
        fork,
      };
      return [{ kind: "dispatch", agent, of, background: false, ...spawn }];
    }
    case "PostToolUse": {
      const call = toolCallOf(tool, input, project);
      const result = resultText(asObject(payload.tool_response).content ?? payload.tool_response);
      const finished = { ...call, input, result, failed: hasFailed(payload) };
      const step: Event = { kind: "step", agent, ofOneCall: true, calls: [finished] };
      if (own) return [{ kind: "after-tool", agent, call: finished }, step];
      return [
        ...call.agent && id ? [{ kind: "spawned", agent, id, started: true } as const] : [],
        { kind: "tool", agent, call, tokens: Math.min(MAX_RESULT_TOKENS, tokensOf([result])) },
        step,
      ];
    }
    case "SubagentStart":
      return agent === MAIN ? [] : [{ kind: "worker-start", agent, type }];
    case "SubagentStop":
      return agent === MAIN ? [] : [{ kind: "worker-stop", agent, type, continued }];
    case "Stop":
      return agent === MAIN ? [{ kind: "stop", agent, continued }] : [];
    default:
      return [];
  }
}

function toolCallOf(tool: string, input: JsonObject, project: string): ToolCall {
  if (tool === "Bash") return { tool, shell: asText(input.command) };
  if (DISPATCH_TOOL.exec(tool)?.[2] === "spawn_agent") {
    return { tool, agent: asText(input.agent_type) ?? "default" };
  }
  return tool === "apply_patch" ? { tool, write: patchedFiles(project, input.command) } : { tool };
}
