import type { Decision } from "../../../lib/core/decision.ts";
import type { JsonObject } from "../../../lib/json.ts";
import type { Message } from "../host.ts";

export function reply({ payload }: Message, decision: Decision): JsonObject {
  const { stop, deny, continueWith, notify, tell: additionalContext } = decision;
  const { hook_event_name: hookEventName } = payload;
  return {
    systemMessage: notify,
    ...deny && { decision: "deny", reason: deny },
    ...continueWith && { decision: "block", reason: continueWith },
    ...stop && { continue: false, stopReason: stop },
    ...additionalContext && { hookSpecificOutput: { hookEventName, additionalContext } },
  };
}
