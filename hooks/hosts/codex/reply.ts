import { type Action, textOf } from "../../../lib/event.ts";
import type { JsonObject } from "../../../lib/json.ts";

/** Codex discards a whole reply for one field that the event does not take. */
export function reply(payload: JsonObject, actions: Action[]): JsonObject {
  const refusal = textOf(actions, "refuse-dispatch");
  const reason = textOf(actions, "continue-turn");
  const additionalContext = textOf(actions, "tell-agent");
  const specific = {
    ...additionalContext && { additionalContext },
    ...refusal && { permissionDecision: "deny", permissionDecisionReason: refusal },
  };
  return {
    systemMessage: textOf(actions, "tell-user"),
    ...reason && { decision: "block", reason },
    ...Object.keys(specific).length > 0 &&
      { hookSpecificOutput: { hookEventName: payload.hook_event_name, ...specific } },
  };
}
