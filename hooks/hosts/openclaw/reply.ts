import type { Decision } from "../../../lib/core/decision.ts";
import { asObject, type JsonObject } from "../../../lib/json.ts";
import { textsOf, withTexts } from "../../../lib/truncate/content.ts";
import type { Message } from "../host.ts";
import { CLIPPED_NOTE, wasClipped } from "./result.ts";

export function reply({ payload }: Message, { stop, deny, tell, output }: Decision): JsonObject {
  if (payload.hook === "before_tool_call") return deny ? { block: true, blockReason: deny } : {};
  if (payload.hook === "model_call_started") return { abort: stop !== undefined };
  if (payload.hook !== "tool_result") return { appendContext: tell, refusal: deny };

  const result = asObject(payload.result);
  const notes = [wasClipped(result) && CLIPPED_NOTE, tell, stop].filter(Boolean);
  if (notes.length === 0 && output === undefined) return {};
  const content = [
    withTexts(result.content, output?.texts ?? textsOf(result.content)),
    notes.map((text) => ({ type: "text", text })),
  ].flat();
  return { result: { ...result, content, ...stop !== undefined && { terminate: true } } };
}
