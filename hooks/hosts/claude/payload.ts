import {
  type Event,
  MAIN,
  type Running,
  type ToolCall,
  type ToolOutput,
} from "../../../lib/event.ts";
import { supports } from "../../../lib/features.ts";
import { hashText } from "../../../lib/hash.ts";
import { asCount, asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { nameInFolder } from "../../../lib/paths.ts";
import type { Call, Environment } from "../host.ts";
import { toolResultOf } from "./result.ts";

/** The tools that start agents. `Task` is the older name of `Agent`. */
export const DISPATCH_TOOLS = ["Agent", "Task", "Workflow"];
const WRITE_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const SHELL_TOOLS = ["Bash", "PowerShell"];

export function read(payload: JsonObject, env: Environment): Call | undefined {
  const project = env("CLAUDE_PROJECT_DIR") ?? asText(payload.cwd) ?? ".";
  const event = eventOf(payload, project, env);
  const session = asText(payload.session_id);
  if (session === undefined) {
    if (event) throw new TypeError("the payload has no session_id");
    return undefined;
  }
  const pid = env("CLAUDE_PID");
  return {
    session,
    project,
    transcript: asText(payload.transcript_path),
    events: event ? [event] : [],
    attended: isAttended(env),
    // An older claude that a newer one starts inherits the variable, and is another process.
    process: pid && `${pid}-${namedVersion(env)}`,
  };
}

/** The version that the host's environment names. A wrapper can hide it by setting AI_AGENT first. */
export function namedVersion(env: Environment): string | undefined {
  return /^claude-code[/_](\d+)[.-](\d+)[.-](\d+)[/_]/.exec(env("AI_AGENT") ?? "")?.slice(1).join(
    ".",
  );
}

function isAttended(env: Environment): boolean | undefined {
  const [attended, entry] = [env("CLAUDE_CODE_SESSION_ATTENDED"), env("CLAUDE_CODE_ENTRYPOINT")];
  if (attended) return attended !== "0";
  return entry ? entry !== "sdk-cli" : undefined;
}

function runsInBackground({ run_in_background: asked }: JsonObject, env: Environment): boolean {
  // On its interactive screen the host may ignore a `false`.
  if (asked === true || (asked === false && !isAttended(env))) return asked;
  return supports("claude", "backgroundDispatch", env("HOOKKIT_HOST_VERSION") ?? namedVersion(env));
}

function eventOf(payload: JsonObject, project: string, env: Environment): Event | undefined {
  const agent = asText(payload.agent_id) ?? MAIN;
  const type = asText(payload.agent_type) ?? "";
  const tool = asText(payload.tool_name) ?? "";
  const input = asObject(payload.tool_input);
  const continued = payload.stop_hook_active === true;
  switch (payload.hook_event_name) {
    case "SessionStart": {
      const { source } = payload;
      if (source === "compact") return undefined;
      const known = source === "resume" || source === "fork" || source === "clear";
      return { kind: "session-start", agent, origin: known ? source : "new" };
    }
    case "SessionEnd":
      // Background workers outlive /clear.
      return payload.reason === "clear" ? undefined : { kind: "session-end", agent };
    case "UserPromptSubmit": {
      const human = !asText(payload.prompt)?.startsWith("<task-notification>");
      return { kind: "prompt", agent, human };
    }
    case "UserPromptExpansion":
      return { kind: "command", agent, name: asText(payload.command_name) ?? "" };
    case "PreToolUse": {
      if (!DISPATCH_TOOLS.includes(tool)) return undefined;
      const of = tool === "Workflow" ? "workflow" : "worker";
      const background = of === "workflow" || runsInBackground(input, env);
      return { kind: "dispatch", agent, of, background };
    }
    case "PostToolUse":
      return {
        kind: "tool",
        agent,
        call: toolCallOf(tool, input, project),
        output: outputOf(payload),
      };
    case "PostToolBatch": {
      // A worker that hands in through this tool asks the model nothing more.
      const tools = asList(payload.tool_calls).map((call) => asObject(call).tool_name);
      return agent !== MAIN && tools.includes("StructuredOutput")
        ? undefined
        : { kind: "step", agent };
    }
    case "SubagentStart":
      return agent === MAIN ? undefined : { kind: "worker-start", agent, type };
    case "SubagentStop":
      return agent === MAIN ? undefined : { kind: "worker-stop", agent, type, continued };
    case "Stop":
      return { kind: "stop", agent: MAIN, continued, running: runningOf(payload.background_tasks) };
  }
}

function toolCallOf(tool: string, input: JsonObject, project: string): ToolCall {
  if (tool === "Skill") return { tool, command: asText(input.skill) };
  if (SHELL_TOOLS.includes(tool)) return { tool, shell: asText(input.command) };
  if (tool === "Agent" || tool === "Task") {
    return { tool, agent: asText(input.subagent_type) ?? "general-purpose" };
  }
  const file = asText(input.file_path) ?? asText(input.notebook_path);
  if (!WRITE_TOOLS.includes(tool) || file === undefined) return { tool };
  return {
    tool,
    write: [nameInFolder(project, file).replace(/^\.claude\/worktrees\/[^/]+\//, "")],
  };
}

function outputOf(payload: JsonObject): ToolOutput | undefined {
  const result = toolResultOf(payload);
  const session = asText(payload.transcript_path)?.replace(/\.jsonl$/, "");
  const name = hashText(asText(payload.tool_use_id) ?? result?.texts.join() ?? "").toString(36);
  return result && {
    result,
    contextWindow: asCount(asObject(payload.context_window).context_window_size) || undefined,
    // The agent may read this folder without a prompt.
    saveAs: session && `${session}/tool-results/hookkit-${name}.txt`,
  };
}

/** A `shell` task is left out: it may be a dev server that never ends. */
function runningOf(tasks: unknown): Running | undefined {
  if (!Array.isArray(tasks)) return undefined;
  const ofType = (type: string): JsonObject[] =>
    tasks.map(asObject).filter((task) =>
      task.type === type && !["completed", "failed", "killed"].includes(asText(task.status) ?? "")
    );
  return {
    workers: ofType("subagent").map((task) => asText(task.id) ?? ""),
    workflows: ofType("workflow").length,
  };
}
