import { asObject, asText } from "../../../lib/json.ts";
import { withoutFirstWord, withoutLastWord } from "../../../lib/secrets/cut_words.ts";
import { mapTexts } from "../../../lib/secrets/map_texts.ts";
import type { Door } from "../../secrets/doors.ts";
import { patchedFiles } from "../codex/patch.ts";
import type { Message } from "../host.ts";
import { MAX_SEEN } from "./result.ts";

const UNCOVERED = "Secrets are masked in tool results and in the stored session. One in a prompt " +
  "or an instruction file still reaches the model, as do both ends of a long value in a .env " +
  "that is read. OpenClaw's trajectory, task records and logs can keep secrets.";

/** OpenClaw hides secrets too, placeholders among them: all of a short one, or a long one's middle. */
const BLANKS = /\[secre…\w*\]?|[^\s"\\]{6}…[^\s"\\]{3}|(?<=[=:] ?(?:\\?["'])?)\*{3}(?!\*)/g;

/** The length stays, since it is the only sign that OpenClaw has cut the text. */
function withoutCutWords(text: string): string {
  if (text.length < MAX_SEEN - 1) return text;
  return withoutLastWord(withoutFirstWord(text)).padEnd(text.length);
}

export function doorOf({ payload }: Message): Door | undefined {
  if (payload.hook === "before_prompt_build") return { uncovered: () => UNCOVERED };
  if (payload.hook === "tool_result") {
    return {
      field: "result",
      prepare: () => mapTexts(payload.result, withoutCutWords),
      replaced: (result, reply) => ({ result, ...reply }),
    };
  }
  if (payload.secrets === "options") return { options: true };
  if (payload.secrets === "content") return { field: "content", replaced: () => ({}) };
  if (payload.secrets !== "call") return undefined;
  const input = asObject(payload.params);
  const shell = Deno.build.os === "windows" ? "powershell" : "posix";
  const files = payload.toolName === "apply_patch"
    ? patchedFiles(asText(payload.workspace) ?? ".", input.input) ?? []
    : [String(input.path ?? input.file_path)];
  return {
    input,
    into: payload.toolName === "exec" ? shell : files,
    blanks: BLANKS,
    restored: (params) => ({ params }),
    refused: (blockReason) => ({ block: true, blockReason }),
  };
}
