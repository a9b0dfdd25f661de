import {
  type Call as InputCall,
  type Event,
  type FinishedCall,
  MAIN,
  SOME_SUBAGENT,
  type ToolCall,
} from "../../../lib/core/event.ts";
import { asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { nameInFolder } from "../../../lib/paths.ts";
import { listProcesses } from "../../processes.ts";
import type { Call, Message } from "../host.ts";
import { resultText, taskOf, tokensOf } from "../sizes.ts";
import { callerOf, DISPATCH_TOOL, hasSubagents, taskOfSubagent } from "./caller.ts";

/** The installed command sets this, since a shell stays between the host and us. */
export const PID_VARIABLE = "HOOKKIT_HOST_PID";

/** What a hook keeps the agent going with comes back as a prompt, and is known by this. */
export const OUR_PROMPT = /^\[hookkit\] /m;

/** The host keeps only the first 64 KB of most results, and a note comes last. */
const MAX_BYTES_BEFORE_NOTE = 60_000;

export function read({ payload, env, pid: parent, own }: Message): Call | undefined {
  const project = asText(payload.cwd) ?? ".";
  const isStart = payload.hook_event_name === "SessionStart";
  // The start of a resume names a file that is then dropped. Old hosts' `.json` has no rows.
  const path = asText(payload.transcript_path);
  const transcript = !isStart && path?.endsWith(".jsonl") ? path : undefined;
  const events = eventsOf(payload, project, transcript, own);
  const session = asText(payload.session_id);
  if (session === undefined) {
    if (events.length > 0) throw new TypeError("the payload has no session_id");
    return undefined;
  }
  const pid = env[PID_VARIABLE] || parent;
  const attended = isStart && !own ? isAttended(pid, env) : undefined;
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

function eventsOf(
  payload: JsonObject,
  project: string,
  transcript: string | undefined,
  own = false,
): Event[] {
  const agent = MAIN;
  switch (payload.hook_event_name) {
    case "SessionStart": {
      const { source } = payload;
      const origin = source === "resume" || source === "clear" ? source : "new";
      return [{ kind: "session-start", agent, origin }];
    }
    case "SessionEnd":
      return [{ kind: "session-end", agent }];
    case "BeforeAgent": {
      const text = asText(payload.prompt) ?? "";
      return [{ kind: "prompt", agent, human: !OUR_PROMPT.test(text), text }];
    }
    case "BeforeTool":
      if (own) return [{ kind: "before-tool", ...callOf(payload, project, transcript) }];
      if (payload.tool_name !== DISPATCH_TOOL) return [];
      return [{
        kind: "dispatch",
        agent,
        of: "worker",
        background: false,
        task: taskOf(asObject(payload.tool_input).prompt),
      }];
    case "BeforeModel": {
      if (!transcript || !hasSubagents(transcript)) return [{ kind: "request", agent }];
      const [{ content } = {}] = asList(asObject(payload.llm_request).messages).map(asObject);
      const isFrom = (id: string): boolean => content === taskOfSubagent(transcript, id);
      return [{ kind: "request", agent: SOME_SUBAGENT, isFrom }];
    }
    case "AfterTool":
      return afterTool(payload, project, transcript, own);
    case "AfterAgent": {
      const continued = payload.stop_hook_active === true;
      return [{
        kind: "stop",
        agent,
        continued,
        mayHaveContinued: true,
        running: { workers: [], workflows: 0 },
      }];
    }
    default:
      return [];
  }
}

function callOf(
  payload: JsonObject,
  project: string,
  transcript: string | undefined,
): { agent: string; call: InputCall } {
  const [tool, input] = [asText(payload.tool_name) ?? "", asObject(payload.tool_input)];
  const agent = (transcript ? callerOf(transcript, tool, input) : MAIN) ?? SOME_SUBAGENT;
  return { agent, call: { ...toolCallOf(tool, input, project), input } };
}

function outcomeOf({ tool_name, tool_response }: JsonObject): Omit<FinishedCall, keyof InputCall> {
  const { error, llmContent } = asObject(tool_response);
  if (error) return { result: resultText(asObject(error).message), failed: true };
  const parts = asList(llmContent).flatMap((part) => asText(asObject(part).text) ?? []);
  const text = (parts.length > 0 ? parts.join("\n") : resultText(llmContent))
    .replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, "");
  if (tool_name !== "run_shell_command") return { result: text, failed: false };
  // The process id differs at each run of a command.
  const result = text.replace(/^Output: |\nProcess Group PGID: \S+$/g, "");
  return { result, failed: /\n(Exit Code: -?[1-9]\d*|Signal: \w+)$/.test(result.slice(-40)) };
}

/** A step is raised only where a note would reach a known agent, since each is told but once. */
function afterTool(
  payload: JsonObject,
  project: string,
  transcript: string | undefined,
  own: boolean,
): Event[] {
  const { agent, call } = callOf(payload, project, transcript);
  const [{ tool }, calls] = [call, [{ ...call, ...outcomeOf(payload) }]];
  const unheard: Event = { kind: "unheard-step", agent, calls };
  if (own) return [{ kind: "after-tool", agent, call: calls[0] }, unheard];
  const { error, llmContent } = asObject(payload.tool_response);
  const events: Event[] = tool === DISPATCH_TOOL ? [{ kind: "workers-done", agent }] : [];
  // Of a tool that failed, the model gets the error's message alone.
  const result = JSON.stringify((error ? asObject(error).message : llmContent) ?? "");
  const tokens = tokensOf([result.slice(0, MAX_BYTES_BEFORE_NOTE)]);
  events.push({ kind: "tool", agent, call: error ? undefined : call, tokens });
  if (agent === SOME_SUBAGENT) return events;
  if (tool === "complete_task" && agent !== MAIN && !error) {
    return [...events, { kind: "worker-stop", agent, type: "subagent", continued: false }];
  }
  const keepsEnd = tool === "run_shell_command" || new Blob([result]).size <= MAX_BYTES_BEFORE_NOTE;
  return [...events, keepsEnd ? { kind: "step", agent, ofOneCall: true, calls } : unheard];
}

function toolCallOf(tool: string, input: JsonObject, project: string): ToolCall {
  if (tool === "activate_skill") return { tool, command: asText(input.name) };
  if (tool === "run_shell_command") return { tool, shell: asText(input.command) };
  if (tool === DISPATCH_TOOL) return { tool, agent: asText(input.agent_name) };
  const file = asText(input.file_path);
  const writes = file !== undefined && (tool === "write_file" || tool === "replace");
  return writes ? { tool, write: [nameInFolder(project, file)] } : { tool };
}
