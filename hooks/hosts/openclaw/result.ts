import type { ToolOutput } from "../../../lib/event.ts";
import { asCount, asFields, type Fields } from "../../../lib/json.ts";
import { textsOf } from "../../../lib/truncate/content.ts";
import { DEFAULT_LIMITS, maxToolResultChars } from "../../../lib/truncate/limit.ts";

/** OpenClaw drops what lies past this before a plugin sees a text, and does not say so. */
const MOST_SEEN = 100_000;
const ROOM_FOR_NOTES = 1_000;

export const CLIPPED_NOTE = "[hookkit] The output was longer than the notice says: " +
  "OpenClaw had already dropped part of it. Send it to a file to read it all.";

export function wasClipped(result: unknown): boolean {
  // One less where the cut would have split a character.
  return textsOf(asFields(result).content).some(({ length }) => length >= MOST_SEEN - 1);
}

/** Above this size OpenClaw cuts a result by itself, in mid-line and mostly losing its end. */
function hostLimit(window: number): number {
  const most = window >= 200_000 ? 64_000 : window >= 100_000 ? 32_000 : 16_000;
  return Math.min(most, maxToolResultChars(window));
}

export function outputOf({ toolName, args, result, window }: Fields): ToolOutput {
  const texts = textsOf(asFields(result).content);
  const contextWindow = asCount(window) || DEFAULT_LIMITS.contextWindowTokens;
  // A read already fits OpenClaw's limit, and says where to go on.
  if (toolName === "read" && texts.length === 1) {
    const firstLine = asCount(asFields(args).offset) || 1;
    return { result: { kind: "read", texts, firstLine, linesAfter: 0 }, contextWindow };
  }
  const kind = toolName === "exec" && !wasClipped(result) ? "shell" : "other";
  const atMost = hostLimit(contextWindow) - ROOM_FOR_NOTES;
  return { result: { kind, texts }, contextWindow, atMost };
}
