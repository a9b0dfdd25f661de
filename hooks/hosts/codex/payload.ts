import { type Event, MAIN, type ToolCall } from "../../../lib/event.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import type { Call } from "../host.ts";
import { patchedFiles } from "./patch.ts";
import { headOf } from "./transcript.ts";

/** The tools that set a worker going. Codex may put a namespace before each, with no separator. */
export const DISPATCH_TOOL =
  /^(collaboration|multi_agent_v1)?(spawn_agent|followup_task|send_input)$/;

export function read(payload: JsonObject): Call | undefined {
  const project = asText(payload.cwd) ?? ".";
  const agent = asText(payload.agent_id) ?? MAIN;
  const events = eventsOf(payload, agent, project);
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
    worker: agent !== MAIN && path ? { agent, path } : undefined,
    events,
    attended: isPrompt && transcript ? isAttended(payload, transcript) : undefined,
    // One daemon can serve the sessions of many folders.
    process: `${Deno.ppid} ${project}`,
  };
}

/** The file only says who began the session, so one that may ask for approval has a person again. */
function isAttended(payload: JsonObject, transcript: string): boolean {
  return headOf(transcript).source !== "exec" || payload.permission_mode !== "bypassPermissions";
}

function eventsOf(payload: JsonObject, agent: string, project: string): Event[] {
  const type = asText(payload.agent_type) ?? "";
  const tool = asText(payload.tool_name) ?? "";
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
      return [{ kind: "prompt", agent, human: true }, ...commands];
    }
    case "PreToolUse": {
      if (!DISPATCH_TOOL.test(tool)) return [];
      // A worker's end never wakes the lead, which has to wait for it with a tool.
      const of = tool.endsWith("spawn_agent") ? "worker" : "follow-up";
      return [{ kind: "dispatch", agent, of, background: false }];
    }
    case "PostToolUse": {
      const call = toolCallOf(tool, asObject(payload.tool_input), project);
      return [{ kind: "tool", agent, call }, { kind: "step", agent }];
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
