import { cutBlocks } from "./blocks.ts";
import { DEFAULT_LIMITS, limitOf } from "./limit.ts";
import { cutRead } from "./read.ts";

/** What a tool returned, in no host's dialect. */
export type ToolResult =
  & {
    texts: string[];
    /** Set when the host by itself would show the model only this many characters. */
    hostShows?: number;
  }
  & (
    | { kind: "shell" | "other" }
    /** Lines of a file, as one text. The host will number them. */
    | { kind: "read"; firstLine: number }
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
}

/** Decides whether to shorten a result. Without `pathForOriginal` the notice names no file. */
export function decideTruncation(
  result: ToolResult,
  { maxChars, contextShare, contextWindow = DEFAULT_LIMITS.contextWindowTokens }: TruncateSettings,
  pathForOriginal?: string,
): ReplaceResult | undefined {
  const limit = limitOf({ maxChars, contextShare, contextWindowTokens: contextWindow });
  if (result.hostShows !== undefined && result.hostShows <= limit.room) return undefined;

  const keep = result.kind === "shell" ? "ends" : "head";
  const texts = result.kind === "read"
    ? [cutRead(result.texts[0], result.firstLine, limit, pathForOriginal) ?? result.texts[0]]
    : cutBlocks(result.texts, limit, { keep, savedAt: pathForOriginal });
  if (texts === undefined || texts.every((text, at) => text === result.texts[at])) return undefined;

  const path = pathForOriginal;
  if (path === undefined || !texts.some((text) => text.includes(path))) {
    return { kind: "replace-result", texts };
  }
  return { kind: "replace-result", texts, save: { path, text: result.texts.join("\n") } };
}
