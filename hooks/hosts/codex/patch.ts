import { asText } from "../../../lib/json.ts";
import { nameInFolder } from "../../../lib/paths.ts";

/** The files that a call of `apply_patch` writes. OpenClaw has the same tool. */
export function patchedFiles(project: string, patch: unknown): string[] | undefined {
  return asText(patch)?.match(/(?<=^\*\*\* (?:Add File|Update File|Move to): ).+/gm)
    ?.map((file) => nameInFolder(project, file.trim()));
}
