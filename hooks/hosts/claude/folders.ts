import { resolvePath } from "../../../lib/paths.ts";
import { homeFolder } from "../../folders.ts";
import type { Message } from "../host.ts";

export const MODULE_FILE = "hooks/register.js";

export function userFolder(env: Message["env"]): string {
  const folder = env.CLAUDE_CONFIG_DIR || `${homeFolder(env)}/.claude`;
  return resolvePath(/^([A-Za-z]:)?[\\/]/.test(folder) ? "/" : Deno.cwd(), folder);
}

export function pluginFolder(env: Message["env"]): string {
  return `${userFolder(env)}/skills/hookkit`;
}
