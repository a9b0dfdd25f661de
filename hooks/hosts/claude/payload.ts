import { type Event, MAIN, type Running, type ToolOutput } from "../../../lib/core/event.ts";
import { supports } from "../../../lib/core/features.ts";
import { hashText } from "../../../lib/hash.ts";
import { asCount, asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { lengthOf } from "../../../lib/truncate/blocks.ts";
import { textsOf } from "../../../lib/truncate/content.ts";
import type { Message } from "../host.ts";
import { taskOf, tokensOf } from "../sizes.ts";
import { batchedCallOf, callOf, finishedCallOf, toolCallOf } from "./calls.ts";
import { toApiMessage } from "./messages.ts";
import { toolResultOf } from "./result.ts";
import { workflowEndOf } from "./workflow.ts";

type Environment = Message["env"];

/** The tools that start agents, or start them again. `Task` is the older name of `Agent`. */
export const SPAWN_TOOLS = ["Agent", "Task", "Workflow", "SendMessage"];

/** What the host shows the model of most results that we cannot read: a preview, or a few lines. */
const USUAL_RESULT_TOKENS = 600;

/** The version that the host's environment names. A wrapper can hide it by setting AI_AGENT first. */
export function namedVersion(env: Environment): string | undefined {
  return /^claude-code[/_](\d+)[.-](\d+)[.-](\d+)[/_]/.exec(env.AI_AGENT ?? "")?.slice(1).join(
    ".",
  );
}

export function isAttended(env: Environment): boolean | undefined {
  const { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry } = env;
  if (attended) return attended !== "0";
  return entry ? entry === "cli" : undefined;
}

function runsInBackground({ run_in_background: asked }: JsonObject, env: Environment): boolean {
  // On its interactive screen the host may ignore a `false`.
  if (asked === true || (asked === false && !isAttended(env))) return asked;
  return supports("claude", "backgroundDispatch", env.HOOKKIT_HOST_VERSION || namedVersion(env));
}

/** The events in the payload of a command hook, or at the end of a plugin's request. */
export function eventsOf({ payload, env, relay, own }: Message, project: string): Event[] {
  const agent = asText(payload.agent_id) ?? MAIN;
  const type = asText(payload.agent_type) ?? "";
  const tool = asText(payload.tool_name) ?? "";
  const input = asObject(payload.tool_input);
  const id = asText(payload.tool_use_id);
  const continued = payload.stop_hook_active === true;
  const startsAgent = tool === "Agent" || tool === "Task";
  // Our own question comes as a plugin's call of this tool, and must not wait for its own answer.
  if (tool === "AskUserQuestion" && id?.startsWith("toolu_plugin_")) return [];
  switch (payload.hook_event_name) {
    case "SessionStart": {
      const { source } = payload;
      if (source === "compact") return [{ kind: "compacted", agent }];
      const known = source === "resume" || source === "fork" || source === "clear";
      return [{ kind: "session-start", agent, origin: known ? source : "new" }];
    }
    case "SessionEnd":
      // Background subagents outlive /clear.
      return payload.reason === "clear" ? [] : [{ kind: "session-end", agent }];
    case "UserPromptSubmit": {
      const prompt = asText(payload.prompt) ?? "";
      const human = !/^<(task-notification|teammate-message)\b/.test(prompt);
      const workflow = human ? undefined : workflowEndOf(prompt, asText(payload.transcript_path));
      return [{ kind: "prompt", agent, human, text: prompt, tokens: tokensOf([prompt]), workflow }];
    }
    case "UserPromptExpansion":
      return [{ kind: "command", agent, name: asText(payload.command_name) ?? "" }];
    case "PreToolUse": {
      if (own) return [{ kind: "before-tool", agent, call: callOf(payload, project) }];
      const spawn = { kind: "dispatch", agent, id, background: true } as const;
      if (tool === "Workflow") return [{ ...spawn, of: "workflow" }];
      // A subagent's message may be its report.
      if (tool === "SendMessage" && agent === MAIN) {
        return [{
          ...spawn,
          of: "follow-up",
          child: asText(input.to),
          task: taskOf(input.summary),
        }];
      }
      // In process the spawn itself is seen, once the user has allowed it.
      if (!startsAgent || relay) return [];
      const [task, fork] = [taskOf(input.description), input.subagent_type === "fork"];
      return [{ ...spawn, of: "worker", background: runsInBackground(input, env), task, fork }];
    }
    case "PostToolUse": {
      const output = outputOf(payload);
      if (own) {
        return [{ kind: "after-tool", agent, call: finishedCallOf(payload, project), output }];
      }
      const [call, tokens] = [toolCallOf(tool, input, project), resultTokens(payload, output)];
      const child = asText(asObject(payload.tool_response).agentId);
      return [
        ...startsAgent && id ? [{ kind: "spawned", agent, id, started: true, child } as const] : [],
        { kind: "tool", agent, call, output, tokens, id },
      ];
    }
    case "PostToolUseFailure":
      if (own) {
        return [{
          kind: "after-tool",
          agent,
          call: finishedCallOf(payload, project),
          failedId: id,
        }];
      }
      return [{ kind: "tool", agent, tokens: tokensOf([asText(payload.error) ?? ""]) }];
    case "PostToolBatch": {
      const batch = asList(payload.tool_calls).map(asObject);
      const calls = batch.map((call) => batchedCallOf(call, project));
      // A subagent that reports through this tool asks the model nothing more.
      if (agent !== MAIN && !own && calls.some(({ tool }) => tool === "StructuredOutput")) {
        return [];
      }
      return [{ kind: "step", agent, calls, ids: batch.map((call) => String(call.tool_use_id)) }];
    }
    case "SubagentStart": {
      const inWorkflow = type === "workflow-subagent" || undefined;
      return agent === MAIN ? [] : [{ kind: "worker-start", agent, type, inWorkflow }];
    }
    case "SubagentStop":
      return agent === MAIN ? [] : [{ kind: "worker-stop", agent, type, continued }];
    case "Stop":
      return [{
        kind: "stop",
        agent: MAIN,
        continued,
        running: runningOf(payload.background_tasks),
      }];
    case "turn.step.done":
      return [responseOf(payload)];
    case "session.compact.done":
      return [compactionOf(payload)];
    default:
      return [];
  }
}

function responseOf({ event, result, usage }: JsonObject): Event {
  const agent = asText(asObject(event).agentId) ?? MAIN;
  const { stopReason, calls } = asObject(result);
  // This window is that of the main agent's model.
  const window = agent === MAIN && asCount(asObject(asObject(usage).context).window);
  return {
    kind: "response",
    agent,
    calls: stopReason ? asCount(calls) : undefined,
    contextWindow: window || undefined,
  };
}

function compactionOf({ event, messages, failed }: JsonObject): Event {
  const { agentId, trigger } = asObject(event);
  return {
    kind: "compacted",
    agent: asText(agentId) ?? MAIN,
    // One that is computed ahead of time changes nothing yet.
    failed: failed === true || trigger === "precompute" || messages === undefined,
    messages: trigger === "auto" ? asList(messages).map(toApiMessage) : undefined,
  };
}

function resultTokens({ tool_response }: JsonObject, output: ToolOutput | undefined): number {
  const { content, status } = asObject(tool_response);
  // A subagent's report.
  if (status === "completed") return tokensOf(textsOf(content));
  if (output === undefined) {
    return Math.min(USUAL_RESULT_TOKENS, tokensOf([JSON.stringify(tool_response ?? "")]));
  }
  const { texts, kind, preview } = output.result;
  return kind === "shell" && preview && lengthOf(texts) > preview.above
    ? USUAL_RESULT_TOKENS
    : tokensOf(texts);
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
      task.type === type &&
      !["completed", "failed", "killed", "idle"].includes(asText(task.status) ?? "")
    );
  return {
    workers: ofType("subagent").map((task) => asText(task.id) ?? ""),
    workflows: ofType("workflow").length,
    // A teammate is listed under another id than its own, and as running even while it is idle.
    isPartial: ofType("teammate").length > 0,
  };
}
