import { readText } from "../../files.ts";
import type { Call, Environment } from "../host.ts";
import { headOf } from "./transcript.ts";

export function version({ transcript, worker }: Call, env: Environment): string | undefined {
  const installed = env("CODEX_MANAGED_PACKAGE_ROOT");
  const manifest = installed && readText(`${installed}/package.json`);
  if (manifest) return /"version": *"([^"]+)"/.exec(manifest)?.[1];

  // Not from npm. A file names the version that began it, which a resume may have outgrown.
  const path = worker?.path ?? transcript;
  return path && headOf(path).cli_version;
}
