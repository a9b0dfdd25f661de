import host from "node:process";
import { asList, asObject } from "../../../../lib/json.ts";
import { privateMode } from "../../../../lib/write/private.ts";
import { privacyObstacles, PRIVATE_TOOLS, seesConversation } from "../privacy.ts";
import type { Api } from "./api.ts";

/** After the meter, and before any other plugin. */
const EARLY = { priority: 999_999 };

/** Stores nothing of a turn. Where that cannot be promised, refuses the turn and says why. */
export function keepPrivate(api: Api): void {
  const { config, runtime: { version } } = api;
  const { argv, env, title } = host;
  const isLocalAgent = title === "openclaw-agent" && argv.includes("--local");
  const obstacles = (): string[] => privacyObstacles({ version, isLocalAgent, env, config });
  const canRefuse = seesConversation(config);
  if (!canRefuse) {
    api.logger.error(
      "hookkit: Private mode is NOT on, and what you send may be stored: " +
        "the plugin lacks a permission. Run: hookkit install --host openclaw",
    );
  }

  const block = privateMode(() => true);
  api.on("before_message_write", ({ message }) => {
    // The gateway fails a turn whose prompt is blocked, before it can be refused with a reason.
    if (!isLocalAgent && canRefuse && asObject(message).role === "user") {
      return { message: { ...asObject(message), content: "[Not stored.]" } };
    }
    return block({ message }, undefined);
  }, EARLY);

  api.on("before_agent_run", ({ messages }) => {
    const causes = obstacles();
    // Compacting a stored history writes a summary that no hook sees.
    const hasHistory = asList(messages).some((message) => asObject(message).role === "assistant");
    if (isLocalAgent && hasHistory) {
      causes.push("this session has a history: use a new --session-id");
    }
    if (causes.length === 0) {
      api.logger.warn("hookkit: Private mode is on. OpenClaw stores nothing of this turn.");
      return { outcome: "pass" };
    }
    const message = `Private mode cannot hold here, since ${causes.join("; and ")}. ` +
      "No model was asked, but OpenClaw may have kept a copy of this message. " +
      "To go on without privacy, remove plugins.entries.hookkit.config.private.";
    return { outcome: "block", reason: "private mode refused", message };
  }, EARLY);

  const blockReason = `[hookkit] Private mode allows only these tools: ${
    PRIVATE_TOOLS.join(", ")
  }.`;
  api.on(
    "before_tool_call",
    ({ toolName }) => ({ block: !PRIVATE_TOOLS.includes(String(toolName)), blockReason }),
    EARLY,
  );
}
