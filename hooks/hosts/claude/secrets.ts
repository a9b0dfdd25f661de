import { supports } from "../../../lib/core/features.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { mapTexts } from "../../../lib/secrets/fields.ts";
import { withoutFirstWord, withoutLastWord } from "../../../lib/secrets/cut_words.ts";
import { listFolder, readStart } from "../../files.ts";
import type { CallDoor, Door } from "../../secrets/doors.ts";
import type { Masking } from "../../secrets/masking.ts";
import type { Message } from "../host.ts";

/** The tools whose input gets real values in place of placeholders. */
export const RESTORING_TOOLS = ["Bash", "PowerShell", "Write", "Edit", "MultiEdit", "NotebookEdit"];

/** Less than the host's own cut, which may have gone through a secret. */
const KEPT_OF_SAVED_OUTPUT = 20_000;

const ERROR_CUT = /\n\n\.\.\. \[(\d+) characters truncated\] \.\.\.\n\n/;
/** An error that lost this much of its middle had reached the host's limit, and lost its end too. */
const CUT_AT_THE_LIMIT = 19_000;

function uncovered(isInProcess: boolean, version: string | undefined): string | undefined {
  if (isInProcess) {
    if (supports("claude", "maskStored", version)) return undefined;
    return "Secrets are masked for the model, but this version of Claude Code keeps those of " +
      "prompts, @files and failed or denied tools in the transcript. Update it.";
  }
  if (!supports("claude", "replaceResult", version)) {
    return "Secrets are NOT masked on this version of Claude Code. Update it.";
  }
  return "Secrets are masked only in the results of tools that succeed. Those in prompts, @files, " +
    "instructions, changed files and failed tools reach the model and the transcript. " +
    "To cover them, use hookkit's plugin on Claude Code 2.1.340 or later.";
}

function destinationOf(tool: unknown, input: JsonObject): CallDoor["into"] {
  if (tool === "Bash") return "posix";
  return tool === "PowerShell" ? "powershell" : [String(input.file_path ?? input.notebook_path)];
}

/** The host cuts a long error anywhere, and half a secret may not look like one. */
function withoutCutWords(text: string): string {
  const cut = ERROR_CUT.exec(text);
  if (cut === null) return text;
  const head = withoutLastWord(text.slice(0, cut.index));
  // The name beside a value may be what was cut, so the rest of that line goes too.
  const tail = withoutFirstWord(text.slice(cut.index + cut[0].length).replace(/^.{0,200}/, ""));
  return head + cut[0] + (Number(cut[1]) < CUT_AT_THE_LIMIT ? tail : withoutLastWord(tail));
}

/** The host cuts before any hook sees a result: it saves a long output, and reads part of a file. */
function beforeHostCut(payload: JsonObject, masking: Masking): unknown {
  const { tool_name, tool_response, transcript_path } = payload;
  if (String(tool_name).startsWith("mcp__")) {
    const folder = String(transcript_path).replace(/\.jsonl$/, "/tool-results");
    const text = JSON.stringify(tool_response ?? "");
    const saved = listFolder(folder).filter(({ name }) =>
      /\.(txt|json)$/.test(name) && text.includes(name)
    );
    for (const { name } of saved) masking.maskFile(`${folder}/${name}`);
  }
  const result = asObject(tool_response);
  const { filePath, content, numLines, totalLines } = asObject(result.file);
  if (tool_name === "Read" && numLines !== totalLines) {
    masking.learnContext(String(content), String(filePath));
  }
  const path = asText(result.persistedOutputPath);
  if (path === undefined || (tool_name !== "Bash" && tool_name !== "PowerShell")) return undefined;
  masking.maskFile(path);
  return { ...result, stdout: readStart(path, KEPT_OF_SAVED_OUTPUT) };
}

export function doorOf(
  { payload, relay, env }: Message,
  version: () => string | undefined,
): Door | undefined {
  const { hook_event_name: hookEventName, tool_name: tool } = payload;
  if (!relay && env.HOOKKIT_IN_PROCESS === payload.session_id) return undefined;
  const specific = (fields: JsonObject, reply: JsonObject = {}): JsonObject =>
    relay ? { ...fields, ...reply } : {
      ...reply,
      hookSpecificOutput: { hookEventName, ...fields, ...asObject(reply.hookSpecificOutput) },
    };

  if (payload.secrets === "content") {
    const prepare = (): unknown => mapTexts(payload.content, withoutCutWords);
    return { field: "content", prepare, replaced: (content) => ({ content }) };
  }
  if (hookEventName === "UserPromptSubmit") {
    return { uncovered: uncovered(relay !== undefined, version()) };
  }
  if (hookEventName === "PostToolUse") {
    if (!supports("claude", "replaceResult", version())) return undefined;
    return {
      field: "tool_response",
      prepare: (masking) => beforeHostCut(payload, masking),
      replaced: (updatedToolOutput, reply) => specific({ updatedToolOutput }, reply),
    };
  }
  const isCall = relay ? payload.secrets === "call" : hookEventName === "PreToolUse";
  if (!isCall || !RESTORING_TOOLS.includes(String(tool))) return undefined;
  const input = asObject(payload.tool_input);
  const into = destinationOf(tool, input);
  if (relay) {
    return { input, into, restored: (input) => ({ input }), refused: (deny) => ({ deny }) };
  }
  // The host would store a command hook's new input, and quote it to the model when it is denied.
  return {
    input,
    into,
    refused: (why) => specific({ permissionDecision: "deny", permissionDecisionReason: why }),
  };
}
