import type { HostName } from "../../lib/features.ts";
import type { Host } from "./host.ts";

interface Entry {
  load(): Promise<Host>;
  /** The variable in which the host gives the session's id to the agent's shell. */
  sessionVariable?: string;
  /** For a host that gives none: the variable that marks the agent's shell. */
  shellVariable?: string;
}

export const HOSTS: Partial<Record<HostName, Entry>> = {
  claude: { load: () => import("./claude/mod.ts"), sessionVariable: "CLAUDE_CODE_SESSION_ID" },
  codex: { load: () => import("./codex/mod.ts"), sessionVariable: "CODEX_SESSION_ID" },
  gemini: { load: () => import("./gemini/mod.ts"), shellVariable: "GEMINI_CLI" },
  openclaw: {
    load: () => import("./openclaw/mod.ts"),
    sessionVariable: "HOOKKIT_OPENCLAW_SESSION",
  },
};

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export function loadHost(name: HostName): Promise<Host> {
  const entry = HOSTS[name];
  if (entry === undefined) throw new Error(`Cannot read sessions of "${name}"`);
  return entry.load();
}
