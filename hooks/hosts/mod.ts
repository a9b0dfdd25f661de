import type { HostName } from "../../lib/core/features.ts";
import { claude } from "./claude/mod.ts";
import { codex } from "./codex/mod.ts";
import { gemini } from "./gemini/mod.ts";
import type { Call, Host, Message } from "./host.ts";
import { openclaw } from "./openclaw/mod.ts";

export const HOSTS: Record<HostName, Host> = { claude, codex, gemini, openclaw };

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export function versionOf(message: Message, call: Call): string | undefined {
  return message.env.HOOKKIT_HOST_VERSION || HOSTS[message.host].version(message, call);
}
