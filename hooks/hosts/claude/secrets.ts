import { supports } from "../../../lib/core/features.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { mapTexts } from "../../../lib/secrets/map_texts.ts";
import { withoutFirstWord, withoutLastWord } from "../../../lib/secrets/cut_words.ts";
import { resolvePath } from "../../../lib/paths.ts";
import { isFile, listFolder, readStart, unlessMissing } from "../../files.ts";
import type { CallDoor, Door } from "../../secrets/doors.ts";
import type { Masking } from "../../secrets/masking.ts";
import type { Message } from "../host.ts";

/** The tools whose input gets real values in place of placeholders. */
export const RESTORING_TOOLS = [
  "Bash",
  "Monitor",
  "PowerShell",
  "Write",
  "Edit",
  "MultiEdit",
  "NotebookEdit",
];

/** Less than the host's own cut, which may have gone through a secret. */
const KEPT_OF_SAVED_OUTPUT = 20_000;

const ERROR_CUT = /\n\n\.\.\. \[(\d+) characters truncated\] \.\.\.\n\n/;
/** An error that lost this much of its middle had reached the host's limit, and lost its end too. */
const CUT_AT_THE_LIMIT = 19_000;

/** The host's word that a background task has ended, with the file that holds its output. */
const TASK_END =
  /<output-file>([^<\n]+[\\/][\da-f-]{36}[\\/]tasks[\\/]\w+\.output)<\/output-file>\n<status>(?:completed|failed|killed)</g;
/** Each costs a search of the file. */
const MAX_GREPPED_FILES = 20;

/** No hook sees the text of a subagent's definition, so the user is told before one is sent. */
function exposedDefinitions({ payload, env }: Message, masking: Masking): string | undefined {
  const home = String(payload.transcript_path).replace(/[\\/]projects(?:[\\/][^\\/]+){2}$/, "");
  const files = [`${env.CLAUDE_PROJECT_DIR ?? payload.cwd}/.claude/agents`, `${home}/agents`]
    .flatMap((folder) => listFolder(folder).map(({ name }) => `${folder}/${name}`))
    .filter((path) => path.endsWith(".md") && masking.holdsSecret(path));
  if (files.length === 0) return undefined;
  return "Claude Code sends a subagent's definition unmasked. Move the secret out of " +
    `${[...new Set(files)].map((path) => JSON.stringify(path)).join(" and ")}.`;
}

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
  if (tool === "Bash" || tool === "Monitor") return "posix";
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

function maskTaskOutputs(text: string, masking: Masking): void {
  for (const [, path] of text.matchAll(TASK_END)) {
    // A subagent's is a link to its transcript.
    if (unlessMissing(() => Deno.lstatSync(path))?.isFile) masking.maskFile(path);
  }
}

/** The files whose lines a search shows. It names none if it was given just one. */
function greppedFiles({ tool_input, cwd }: JsonObject, lines: string): string[] {
  // Only a line with letters around digits is worth a search of its file.
  const names = lines.split("\n").filter((line) => /[a-z]\d+[a-z]/i.test(line))
    .flatMap((line) => [asText(asObject(tool_input).path), /^(?!\d+:)[^:]+/.exec(line)?.[0]]);
  return [...new Set(names)].flatMap((name) => name ? resolvePath(String(cwd), name) : [])
    .filter(isFile).slice(0, MAX_GREPPED_FILES);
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
  const lines = tool_name === "Grep" && asText(result.content);
  if (lines) { for (const path of greppedFiles(payload, lines)) masking.learnContext(lines, path); }
  const path = asText(result.persistedOutputPath);
  if (path === undefined || (tool_name !== "Bash" && tool_name !== "PowerShell")) return undefined;
  masking.maskFile(path);
  return { ...result, stdout: readStart(path, KEPT_OF_SAVED_OUTPUT) };
}

export function doorOf(message: Message, version: () => string | undefined): Door | undefined {
  const { payload, relay, env } = message;
  const { hook_event_name: hookEventName, tool_name: tool } = payload;
  if (!relay && env.HOOKKIT_IN_PROCESS === payload.session_id) return undefined;
  const specific = (fields: JsonObject, reply: JsonObject = {}): JsonObject =>
    relay ? { ...fields, ...reply } : {
      ...reply,
      hookSpecificOutput: { hookEventName, ...fields, ...asObject(reply.hookSpecificOutput) },
    };

  if (payload.secrets === "content") {
    const prepare = (masking: Masking): unknown =>
      mapTexts(payload.content, (text) => {
        maskTaskOutputs(text, masking);
        return withoutCutWords(text);
      });
    return { field: "content", prepare, replaced: (content) => ({ content }) };
  }
  if (hookEventName === "UserPromptSubmit") {
    return {
      uncovered: (masking) =>
        [uncovered(relay !== undefined, version()), exposedDefinitions(message, masking)].filter(
          Boolean,
        )
          .join(" "),
    };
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
