import { cutBlocks, lengthOf } from "./blocks.ts";
import { CHARS_PER_TOKEN, DEFAULT_LIMITS, type Limit, limitOf } from "./limit.ts";
import { cutRead, type Page } from "./read.ts";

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
}

/** The `truncate` settings, and the model's window in tokens if the host gives it. */
export interface TruncateSettings {
  maxChars: number;
  contextShare: number;
  contextWindow?: number;
  /** The host's own limit. Like the window, it allows less of dense text. */
  atMost?: number;
}

function shorten(result: ToolResult, limit: Limit, savedAt?: string): string[] | undefined {
  if (result.kind === "read") {
    const text = cutRead(result.texts[0], result, limit, savedAt);
    return text === undefined ? undefined : [text];
  }
  const options = { keep: result.kind === "shell" ? "ends" : "head", savedAt } as const;
  const texts = cutBlocks(result.texts, limit, options);
  const { above = Infinity, chars = Infinity } = result.preview ?? {};
  // A cut that slipped under the host's threshold could give the model more than no cut would.
  if (texts === undefined || lengthOf(result.texts) <= above || lengthOf(texts) > above) {
    return texts;
  }
  return cutBlocks(result.texts, { ...limit, room: Math.min(limit.room, chars) }, options);
}

/** Decides whether to shorten a result. Without `pathForOriginal` the notice names no file. */
export function decideTruncation(
  result: ToolResult,
  { maxChars, contextShare, contextWindow, atMost = Infinity }: TruncateSettings,
  pathForOriginal?: string,
): ReplaceResult | undefined {
  const contextWindowTokens = Math.min(
    contextWindow ?? DEFAULT_LIMITS.contextWindowTokens,
    atMost / CHARS_PER_TOKEN / contextShare,
  );
  const limit = limitOf({ maxChars, contextShare, contextWindowTokens });
  const texts = shorten(result, limit, pathForOriginal);
  if (texts === undefined) return undefined;
  const path = pathForOriginal;
  if (path === undefined || !texts.some((text) => text.includes(path))) {
    return { kind: "replace-result", texts };
  }
  return { kind: "replace-result", texts, save: { path, text: result.texts.join("\n") } };
}
