import type { Decision } from "../../../lib/core/decision.ts";
import { asObject, type JsonObject } from "../../../lib/json.ts";
import type { Message } from "../host.ts";
import { OUR_PROMPT } from "./payload.ts";

export function reply({ payload }: Message, decision: Decision): JsonObject {
  const { stop, deny, continueWith, notify, tell: additionalContext } = decision;
  const { hook_event_name: hookEventName } = payload;
  const { error } = asObject(payload.tool_response);
  const mark = OUR_PROMPT.test(continueWith ?? "") ? "" : "[hookkit] ";
  // Of a failed call the model gets the message alone, so a note has to be part of that.
  const reason = error && additionalContext
    ? `${asObject(error).message}\n\n${additionalContext}`
    : continueWith && mark + continueWith;
  return {
    systemMessage: notify,
    ...deny && { decision: "deny", reason: deny },
    ...reason && { decision: "block", reason },
    ...stop && { continue: false, stopReason: stop },
    ...additionalContext && { hookSpecificOutput: { hookEventName, additionalContext } },
  };
}
