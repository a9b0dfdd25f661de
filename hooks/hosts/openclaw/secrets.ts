import { asObject, asText } from "../../../lib/json.ts";
import type { Door } from "../../secrets/doors.ts";
import { patchedFiles } from "../codex/patch.ts";
import type { Message } from "../host.ts";

const UNCOVERED = "Secrets are masked in tool results and in the stored session. One in a prompt " +
  "or an instruction file still reaches the model, and OpenClaw's trajectory, task records and " +
  "logs can keep it. OPENCLAW_TRAJECTORY=0 turns the trajectory off.";

export function doorOf({ payload }: Message): Door | undefined {
  if (payload.hook === "before_prompt_build") return { uncovered: UNCOVERED };
  if (payload.hook === "tool_result") {
    return { result: "result", replaced: (result, reply) => ({ result, ...reply }) };
  }
  if (payload.secrets !== "call") return undefined;
  const input = asObject(payload.params);
  const shell = Deno.build.os === "windows" ? "powershell" : "posix";
  const files = payload.toolName === "apply_patch"
    ? patchedFiles(asText(payload.workspace) ?? ".", input.input) ?? []
    : [String(input.path ?? input.file_path)];
  return {
    input,
    into: payload.toolName === "exec" ? shell : files,
    restored: (params) => ({ params }),
    refused: (blockReason) => ({ block: true, blockReason }),
  };
}
