import { type Action, textOf } from "../../../lib/event.ts";
import type { JsonObject } from "../../../lib/json.ts";
import { updatedToolOutput } from "./result.ts";

/** Never says "allow": that would skip the user's permission prompt. */
export function reply(payload: JsonObject, actions: Action[]): JsonObject {
  const refusal = textOf(actions, "refuse-dispatch");
  const stopReason = textOf(actions, "stop-agent");
  const additionalContext = textOf(actions, "tell-agent") ?? textOf(actions, "continue-turn");
  const cut = actions.find((action) => action.kind === "replace-result");
  const specific = {
    ...cut && { updatedToolOutput: updatedToolOutput(payload, cut) },
    ...additionalContext && { additionalContext },
    ...refusal && { permissionDecision: "deny", permissionDecisionReason: refusal },
  };
  return {
    systemMessage: textOf(actions, "tell-user"),
    ...stopReason && { continue: false, stopReason },
    ...Object.keys(specific).length > 0 &&
      { hookSpecificOutput: { hookEventName: payload.hook_event_name, ...specific } },
  };
}
