import { cutBlocks, lengthOf } from "./blocks.ts";
import { DEFAULT_LIMITS, type Limit, limitOf, MIN_CHARS, windowFor } from "./limit.ts";
import { cutRead, offsetIn, type Page } from "./read.ts";

/** What a tool returned, in no host's dialect. */
export type ToolResult =
  & {
    texts: string[];
    /** Of a result `above` this size, the host may by itself show only so many `chars`. */
    preview?: { above: number; chars: number };
  }
  & (
    | { kind: "shell" | "other" }
    /** Lines of a file, as one text. The host will number them. */
    | { kind: "read" } & Page
  );

/** Gives the model `texts` in place of the result's own, one for one; an empty one is dropped. */
export interface ReplaceResult {
  kind: "replace-result";
  texts: string[];
  /** A file that the notice names, which must be written before the reply is sent. */
  save?: { path: string; text: string };
  /** The line from which the notice says to read on. */
  readOnAt?: number;
}

/** The `truncate` settings, and the model's window in tokens if the host gives it. */
export interface TruncateSettings {
  maxChars: number;
  contextShare: number;
  contextWindow?: number;
  /** The host's own limit. Like the window, it allows less of dense text. */
  atMost?: number;
  /** Each `readOnAt` that this agent was lately given. */
  offered?: number[];
}

function shorten(
  result: ToolResult,
  limit: Limit,
  offered: number[],
  savedAt?: string,
): string[] | undefined {
  if (result.kind === "read") {
    const followsNotice = offered.includes(result.firstLine);
    const text = cutRead(result.texts[0], { ...result, followsNotice }, limit, savedAt);
    return text === undefined ? undefined : [text];
  }
  const options = { keep: result.kind === "shell" ? "ends" : "head", savedAt } as const;
  const texts = cutBlocks(result.texts, limit, options);
  const { above = Infinity, chars = Infinity } = result.preview ?? {};
  if (texts === undefined || lengthOf(result.texts) <= above) return texts;
  // Any longer cut could slip under the host's threshold, and give the model more than no cut.
  return cutBlocks(result.texts, { ...limit, room: Math.min(limit.room, chars) }, options);
}

/** Decides whether to shorten a result. Without `pathForOriginal` the notice names no file. */
export function decideTruncation(
  result: ToolResult,
  { maxChars, contextShare, contextWindow, atMost = Infinity, offered = [] }: TruncateSettings,
  pathForOriginal?: string,
): ReplaceResult | undefined {
  const window = Math.min(
    contextWindow ?? DEFAULT_LIMITS.contextWindowTokens,
    windowFor(atMost, contextShare),
  );
  // A tiny share of a small window still has room for a notice.
  const contextWindowTokens = Math.max(window, windowFor(MIN_CHARS + 1, contextShare));
  const limit = limitOf({ maxChars, contextShare, contextWindowTokens });
  const texts = shorten(result, limit, offered, pathForOriginal);
  if (texts === undefined) return undefined;
  const action: ReplaceResult = { kind: "replace-result", texts };
  if (result.kind === "read") action.readOnAt = offsetIn(texts[0]);
  const path = pathForOriginal;
  if (path !== undefined && texts.some((text) => text.includes(path))) {
    action.save = { path, text: result.texts.join("\n") };
  }
  return action;
}
