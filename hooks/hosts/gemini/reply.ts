import type { Decision } from "../../../lib/core/decision.ts";
import { asObject, asText, type JsonObject } from "../../../lib/json.ts";
import type { Message } from "../host.ts";

export function reply({ payload }: Message, decision: Decision): JsonObject {
  const { stop, deny, continueWith, notify, tell: additionalContext } = decision;
  const { hook_event_name: hookEventName } = payload;
  // The host drops a note that follows an error, so there the note goes into the error's message.
  const failure = asText(asObject(asObject(payload.tool_response).error).message);
  const reason = failure !== undefined && additionalContext
    ? `${failure}\n\n${additionalContext}`
    : continueWith;
  return {
    systemMessage: notify,
    ...deny && { decision: "deny", reason: deny },
    ...reason && { decision: "block", reason },
    ...stop && { continue: false, stopReason: stop },
    ...additionalContext && { hookSpecificOutput: { hookEventName, additionalContext } },
  };
}
