// Tool calls with their inputs and results, as handlers get them.
import type { Call, FinishedCall, ToolCall } from "../../../lib/core/event.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { nameInFolder } from "../../../lib/paths.ts";
import { resultText } from "../sizes.ts";
import { toolResultOf } from "./result.ts";

const WRITE_TOOLS = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const SHELL_TOOLS = ["Bash", "PowerShell"];

/** A batch marks no failure. A call that was refused raises no event either, but begins like this. */
const NEVER_RAN =
  /^(<tool_use_error>|PreToolUse:\S+ hook |Hook PreToolUse:|Claude requested permissions |Permission (to use|for this) |The user doesn't want to )/;

export function toolCallOf(tool: string, input: JsonObject, project: string): ToolCall {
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

export function callOf({ tool_name, tool_input }: JsonObject, project: string): Call {
  const input = asObject(tool_input);
  return { ...toolCallOf(asText(tool_name) ?? "", input, project), input };
}

/** One of the `tool_calls` of a `PostToolBatch`. */
export function batchedCallOf(fields: JsonObject, project: string): FinishedCall {
  const result = resultText(fields.tool_response);
  return { ...callOf(fields, project), result, failed: NEVER_RAN.test(result) };
}

/** The call of a `PostToolUse` or a `PostToolUseFailure`. */
export function finishedCallOf(payload: JsonObject, project: string): FinishedCall {
  const failed = payload.hook_event_name === "PostToolUseFailure";
  const { stdout, stderr } = asObject(payload.tool_response);
  const texts = stdout === undefined ? toolResultOf(payload)?.texts : [stdout, stderr];
  const result = texts?.filter(Boolean).join("\n") ??
    resultText(failed ? payload.error : payload.tool_response);
  return { ...callOf(payload, project), result, failed };
}
