// How large a session is. Sizes are in characters of ASCII, four to a token.
import { contextWindowOf, sizesInRefusal } from "../context_window.ts";
import { asText, type JsonObject } from "../json.ts";
import { CHARS_PER_TOKEN, costOfTexts } from "../truncate/limit.ts";
import { mapParts, type PartVisitor, requestTokensOf } from "./parts.ts";

/** Hands over, in order, the messages that the model is sent. It may be called more than once. */
export type Messages = (visit: (message: JsonObject) => void) => void;

export const IMAGE_SIZE = 1_600 * CHARS_PER_TOKEN;
/** What a request has beside its messages: instructions and tool definitions. */
const USUAL_OVERHEAD = 25_000 * CHARS_PER_TOKEN;
const MAX_DENSITY = 2;

export interface SessionSize {
  /** The size of each text, and the encoded length of each image. */
  parts: Record<"results" | "inputs" | "pastes" | "images", number[]>;
  /** What the recorded usage shows each character to weigh; at least 1. */
  density: number;
  /** The size of the next request. */
  total: number;
  /** The window of the session's own model, in tokens. */
  window: number;
}

function sizeOfStrings(value: unknown): number {
  if (typeof value === "string") return costOfTexts([value]);
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce((total: number, item) => total + sizeOfStrings(item), 0);
}

/** Reads a session once, and keeps none of its text. */
export function measure(messages: Messages): SessionSize {
  const parts: SessionSize["parts"] = { results: [], inputs: [], pastes: [], images: [] };
  let estimate = 0;
  const visitor: PartVisitor = {
    text(kind, texts) {
      const size = costOfTexts(texts);
      parts[kind].push(size);
      return void (estimate += size);
    },
    image(chars) {
      parts.images.push(chars);
      return void (estimate += IMAGE_SIZE);
    },
    other: (value) => void (estimate += sizeOfStrings(value)),
  };

  let last = { recorded: 0, estimate: 0 };
  let model: string | undefined;
  let largestAnswered = 0;
  let refusedAbove: number | undefined;
  messages((message) => {
    const named = asText(message.model);
    if (named && named !== model) [model, largestAnswered] = [named, 0];
    const answered = requestTokensOf(message);
    const refusal = sizesInRefusal(asText(message.errorMessage) ?? "");
    const tokens = refusal?.tokens ?? answered;
    if (tokens > 0) {
      last = { recorded: tokens * CHARS_PER_TOKEN, estimate };
      refusedAbove = refusal?.window;
    }
    largestAnswered = Math.max(largestAnswered, answered);
    mapParts(message, visitor);
  });

  // Usage beyond the estimate is overhead first, then denser text, then something we cannot see.
  const density = Math.min(
    MAX_DENSITY,
    Math.max(1, (last.recorded - USUAL_OVERHEAD) / Math.max(1, last.estimate)),
  );
  return {
    parts,
    density,
    total: Math.max(estimate, last.recorded + density * (estimate - last.estimate)),
    window: refusedAbove ?? contextWindowOf(model, largestAnswered),
  };
}
