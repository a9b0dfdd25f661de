import type { Decision } from "../../../lib/core/decision.ts";
import type { JsonObject } from "../../../lib/json.ts";
import type { Message } from "../host.ts";

/** Codex discards a whole reply for one field that the event does not take. */
export function reply({ payload }: Message, decision: Decision): JsonObject {
  const { stop, deny, notify, tell: additionalContext } = decision;
  const { hook_event_name: hookEventName } = payload;
  const isPrompt = hookEventName === "UserPromptSubmit";
  // No hook can end a turn, so a stopped agent gets the reason in place of each result.
  const reason = hookEventName === "PostToolUse" ? stop : decision.continueWith;
  const specific = {
    ...additionalContext && { additionalContext },
    ...deny && !isPrompt && { permissionDecision: "deny", permissionDecisionReason: deny },
  };
  return {
    systemMessage: notify,
    ...deny && isPrompt && { continue: false, stopReason: deny },
    ...reason && { decision: "block", reason },
    ...Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } },
  };
}
