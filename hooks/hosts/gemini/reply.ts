import { type Action, textOf } from "../../../lib/event.ts";
import type { JsonObject } from "../../../lib/json.ts";

/** Never says "allow": that would skip the user's permission prompt. */
export function reply(payload: JsonObject, actions: Action[]): JsonObject {
  const refusal = textOf(actions, "refuse-dispatch");
  const reminder = textOf(actions, "continue-turn");
  const stopReason = textOf(actions, "stop-agent");
  const additionalContext = textOf(actions, "tell-agent");
  return {
    systemMessage: textOf(actions, "tell-user"),
    ...refusal && { decision: "deny", reason: refusal },
    ...reminder && { decision: "block", reason: reminder },
    ...stopReason && { continue: false, stopReason },
    ...additionalContext &&
      { hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext } },
  };
}
