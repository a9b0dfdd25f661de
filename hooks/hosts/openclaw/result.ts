import type { ToolOutput } from "../../../lib/core/event.ts";
import { asCount, asObject, type JsonObject } from "../../../lib/json.ts";
import { textsOf } from "../../../lib/truncate/content.ts";
import { DEFAULT_LIMITS, maxToolResultChars } from "../../../lib/truncate/limit.ts";

/** OpenClaw drops what lies past this before a plugin sees a text, and does not say so. */
export const MAX_SEEN = 100_000;
const ROOM_FOR_NOTES = 1_000;

export const CLIPPED_NOTE = "[hookkit] The output was longer than the notice says: " +
  "OpenClaw had already dropped part of it. Send it to a file to read it all.";

export function wasClipped(result: unknown): boolean {
  // One less where the cut would have split a character.
  return textsOf(asObject(result).content).some(({ length }) => length >= MAX_SEEN - 1);
}

/** Above this size OpenClaw cuts a result by itself, in mid-line and mostly losing its end. */
function hostLimit(window: number): number {
  const most = window >= 200_000 ? 64_000 : window >= 100_000 ? 32_000 : 16_000;
  return Math.min(most, maxToolResultChars(window));
}

export function outputOf({ toolName, args, result, window }: JsonObject): ToolOutput {
  const texts = textsOf(asObject(result).content);
  const contextWindow = asCount(window) || DEFAULT_LIMITS.contextWindowTokens;
  // A read already fits OpenClaw's limit, and says where to go on.
  if (toolName === "read" && texts.length === 1) {
    const firstLine = asCount(asObject(args).offset) || 1;
    return { result: { kind: "read", texts, firstLine, linesAfter: 0 }, contextWindow };
  }
  const kind = toolName === "exec" && !wasClipped(result) ? "shell" : "other";
  const atMost = hostLimit(contextWindow) - ROOM_FOR_NOTES;
  return { result: { kind, texts }, contextWindow, atMost };
}
