// The slice of OpenClaw's plugin API that the plugin uses.

import type { JsonObject } from "../../../../lib/json.ts";

export type Hook = (event: JsonObject, context: JsonObject) => unknown;

export interface Api {
  /** All of `openclaw.json`, with defaults filled in. */
  config: JsonObject;
  pluginConfig?: JsonObject;
  logger: Record<"warn" | "error", (text: string) => void>;
  runtime: {
    version: string;
    agent: {
      resolveAgentWorkspaceDir(config: JsonObject, agentId: unknown): string;
      session: { getSessionEntry(query: { sessionKey: string }): JsonObject | undefined };
    };
  };
  on(name: string, hook: Hook, options?: { priority: number }): void;
  registerAgentToolResultMiddleware(hook: Hook, options: { runtimes: string[] }): void;
}

/** Only OpenClaw can resolve this, and it is slow to load, so that is left until it is needed. */
const HARNESS_SDK = "openclaw/plugin-sdk/agent-harness";

export async function abortRun(sessionId: string): Promise<void> {
  const { abortAgentHarnessRun } = await import(HARNESS_SDK);
  if (!abortAgentHarnessRun(sessionId)) {
    throw new Error(`hookkit: Cannot stop session ${sessionId}`);
  }
}
