import { type Event, MAIN, SOME_SUBAGENT, type ToolCall } from "../../../lib/core/event.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { nameInFolder } from "../../../lib/paths.ts";
import { listProcesses } from "../../processes.ts";
import type { Call, Message } from "../host.ts";
import { taskOf, tokensOf } from "../sizes.ts";
import { callerOf, DISPATCH_TOOL, hasSubagents } from "./caller.ts";

/** The installed command sets this, since a shell stays between the host and us. */
export const PID_VARIABLE = "HOOKKIT_HOST_PID";

/** The host keeps only the first 64 KB of most results, and a note comes last. */
const MAX_BYTES_BEFORE_NOTE = 60_000;

export function read({ payload, env, pid: parent }: Message): Call | undefined {
  const project = asText(payload.cwd) ?? ".";
  const isStart = payload.hook_event_name === "SessionStart";
  // The start of a resume names a file that is then dropped. Old hosts' `.json` has no rows.
  const path = asText(payload.transcript_path);
  const transcript = !isStart && path?.endsWith(".jsonl") ? path : undefined;
  const events = eventsOf(payload, project, transcript);
  const session = asText(payload.session_id);
  if (session === undefined) {
    if (events.length > 0) throw new TypeError("the payload has no session_id");
    return undefined;
  }
  const pid = env[PID_VARIABLE] || parent;
  const attended = isStart ? isAttended(pid, env) : undefined;
  return {
    session,
    project,
    transcript,
    events,
    attended,
    pid,
    leaves: events[0]?.kind === "session-end",
  };
}

/** Payloads look the same in a headless run, so this applies the host's own tests for one. */
function isAttended(pid: string, env: Message["env"]): boolean {
  const host = env.CI || env.GITHUB_ACTIONS ? undefined : listProcesses(pid).get(pid);
  if (host === undefined || / (-p|--prompt)[ =]/.test(host.command)) return false;
  // An editor drives the host with no terminal, but for a person.
  return host.hasTerminal || / --(experimental-)?acp\b|a2a-server/.test(host.command);
}

function eventsOf(payload: JsonObject, project: string, transcript: string | undefined): Event[] {
  const agent = MAIN;
  switch (payload.hook_event_name) {
    case "SessionStart": {
      const { source } = payload;
      const origin = source === "resume" || source === "clear" ? source : "new";
      return [{ kind: "session-start", agent, origin }];
    }
    case "SessionEnd":
      return [{ kind: "session-end", agent }];
    case "BeforeAgent":
      // Our own reminder comes back as a prompt.
      return [{ kind: "prompt", agent, human: !/^\[hookkit\] /m.test(String(payload.prompt)) }];
    case "BeforeTool":
      if (payload.tool_name !== DISPATCH_TOOL) return [];
      return [{
        kind: "dispatch",
        agent,
        of: "worker",
        background: false,
        task: taskOf(asObject(payload.tool_input).prompt),
      }];
    case "BeforeModel":
      return [{
        kind: "request",
        agent: transcript && hasSubagents(transcript) ? SOME_SUBAGENT : agent,
      }];
    case "AfterTool":
      return afterTool(payload, project, transcript);
    case "AfterAgent": {
      const continued = payload.stop_hook_active === true;
      return [{ kind: "stop", agent, continued, running: { workers: [], workflows: 0 } }];
    }
    default:
      return [];
  }
}

/** A step is raised only where a note would reach a known agent, since each is told but once. */
function afterTool(payload: JsonObject, project: string, transcript: string | undefined): Event[] {
  const tool = asText(payload.tool_name) ?? "";
  const input = asObject(payload.tool_input);
  const { error, llmContent } = asObject(payload.tool_response);
  const agent = (transcript ? callerOf(transcript, tool, input) : MAIN) ?? SOME_SUBAGENT;
  const events: Event[] = tool === DISPATCH_TOOL ? [{ kind: "workers-done", agent }] : [];
  // Of a tool that failed, the model gets the error's message alone.
  const result = JSON.stringify((error ? asObject(error).message : llmContent) ?? "");
  const tokens = tokensOf([result.slice(0, MAX_BYTES_BEFORE_NOTE)]);
  const call = error ? undefined : toolCallOf(tool, input, project);
  events.push({ kind: "tool", agent, call, tokens });
  if (agent === SOME_SUBAGENT) return events;
  if (tool === "complete_task" && agent !== MAIN && !error) {
    return [...events, { kind: "worker-stop", agent, type: "subagent", continued: false }];
  }
  const keepsEnd = tool === "run_shell_command" || new Blob([result]).size <= MAX_BYTES_BEFORE_NOTE;
  return keepsEnd ? [...events, { kind: "step", agent, ofOneCall: true }] : events;
}

function toolCallOf(tool: string, input: JsonObject, project: string): ToolCall {
  if (tool === "activate_skill") return { tool, command: asText(input.name) };
  if (tool === "run_shell_command") return { tool, shell: asText(input.command) };
  if (tool === DISPATCH_TOOL) return { tool, agent: asText(input.agent_name) };
  const file = asText(input.file_path);
  const writes = file !== undefined && (tool === "write_file" || tool === "replace");
  return writes ? { tool, write: [nameInFolder(project, file)] } : { tool };
}
