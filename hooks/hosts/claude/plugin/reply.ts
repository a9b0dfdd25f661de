import { type Action, textOf } from "../../../../lib/event.ts";
import { asList, type JsonObject } from "../../../../lib/json.ts";
import { updatedToolOutput } from "../result.ts";

/** Adds our part to what other hooks answered. An agent is stopped at its next request instead. */
export function reply(payload: JsonObject, actions: Action[], others: JsonObject): JsonObject {
  const deny = textOf(actions, "refuse-dispatch");
  if (deny) return { deny };
  const context = textOf(actions, "tell-agent") ?? textOf(actions, "continue-turn");
  const cut = actions.find((action) => action.kind === "replace-result");
  // Another hook's replacement may be a redaction, which a cut of the original would undo.
  const isReplaced = (others.updatedToolOutput ?? others.updatedMCPToolOutput) !== undefined;
  return {
    ...others,
    ...context && { additionalContext: [...asList(others.additionalContext), context] },
    ...cut && !isReplaced && { updatedToolOutput: updatedToolOutput(payload, cut) },
  };
}
