import { readText } from "../../files.ts";
import type { Call, Message } from "../host.ts";
import { headOf } from "./transcript.ts";

export function version({ env }: Message, { transcript, subagent }: Call): string | undefined {
  const installed = env.CODEX_MANAGED_PACKAGE_ROOT;
  const manifest = installed && readText(`${installed}/package.json`);
  if (manifest) return /"version": *"([^"]+)"/.exec(manifest)?.[1];

  // Not from npm. A file names the version that began it, which a resume may have outgrown.
  const path = subagent?.path ?? transcript;
  return path && headOf(path).cli_version;
}
