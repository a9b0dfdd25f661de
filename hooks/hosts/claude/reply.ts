import type { Decision } from "../../../lib/core/decision.ts";
import { asList, type JsonObject } from "../../../lib/json.ts";
import type { Message } from "../host.ts";
import { withShorter } from "./messages.ts";
import { updatedToolOutput } from "./result.ts";

export function reply({ payload, relay }: Message, decision: Decision): JsonObject {
  const { stop, deny, notify, output, tell: additionalContext = decision.continueWith } = decision;
  const { hook_event_name: hookEventName } = payload;
  const isPrompt = hookEventName === "UserPromptSubmit";
  const replaced = output && { updatedToolOutput: updatedToolOutput(payload, output) };
  // In process an agent is stopped at its next request, and the plugin shows what is for the user.
  if (relay) {
    const messages = decision.messages?.map((shorter, index) =>
      withShorter(asList(payload.messages)[index], shorter)
    );
    return {
      ...replaced,
      ...messages && { messages },
      ...additionalContext && { additionalContext: [additionalContext] },
      ...deny && { [isPrompt ? "block" : "deny"]: deny },
      ...hookEventName === "turn.step" && { stop },
    };
  }
  const specific = {
    ...replaced,
    ...additionalContext && { additionalContext },
    ...deny && !isPrompt && { permissionDecision: "deny", permissionDecisionReason: deny },
  };
  return {
    systemMessage: notify,
    ...deny && isPrompt && { decision: "block", reason: deny },
    ...stop !== undefined && { continue: false, stopReason: stop },
    ...Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } },
  };
}
