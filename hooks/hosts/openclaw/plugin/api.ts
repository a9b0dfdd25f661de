// The slice of OpenClaw's plugin API that the plugin uses.

import type { Fields } from "../../../../lib/json.ts";

export type Hook = (event: Fields, context: Fields) => unknown;

export interface Api {
  /** All of `openclaw.json`, with defaults filled in. */
  config: Fields;
  pluginConfig?: Fields;
  logger: Record<"warn" | "error", (text: string) => void>;
  runtime: {
    version: string;
    agent: { session: { getSessionEntry(query: { sessionKey: string }): Fields | undefined } };
  };
  on(name: string, hook: Hook, options?: { priority: number }): void;
  registerAgentToolResultMiddleware(hook: Hook, options: { runtimes: string[] }): void;
}
