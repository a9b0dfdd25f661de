import { asCount, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { lengthOf } from "../../../lib/truncate/blocks.ts";
import { countLineEnds } from "../../../lib/truncate/boundary.ts";
import { textsOf, withTexts } from "../../../lib/truncate/content.ts";
import type { ReplaceResult, ToolResult } from "../../../lib/truncate/decide.ts";

interface Tool {
  kind: "shell" | "other";
  /** The fields of the response that hold its text. Without them, it is a string or blocks. */
  fields?: string[];
  /** The size above which the model is shown only a preview. */
  previewAbove: number;
  /** How far a setting or the tool itself can raise that size. No payload says whether it has. */
  raisableTo?: number;
}

const PREVIEW_CHARS = 2_000;

const MCP: Tool = { kind: "other", previewAbove: 50_000, raisableTo: 500_000 };
const BUILT_IN = new Map<unknown, Tool>([
  ["Bash", {
    kind: "shell",
    fields: ["stdout", "stderr"],
    previewAbove: 30_000,
    raisableTo: Infinity,
  }],
  ["Grep", { kind: "other", fields: ["content"], previewAbove: 20_000 }],
  ["WebFetch", { kind: "other", fields: ["result"], previewAbove: 50_000 }],
]);

/**
 * Reads the result in a `PostToolUse` payload. Gives `undefined` when it has no text to cut, or
 * when Claude Code will itself save it and show the model a short preview.
 */
export function toolResultOf({ tool_name, tool_response }: JsonObject): ToolResult | undefined {
  const response = asObject(tool_response);
  if (tool_name === "Read" && response.type === "text") {
    const { content, startLine, numLines, totalLines, truncatedByTokenCap } = asObject(
      response.file,
    );
    const firstLine = asCount(startLine) || 1;
    const linesAfter = asCount(asCount(totalLines) - (firstLine - 1) - asCount(numLines));
    const notedByHost = truncatedByTokenCap === true;
    return { kind: "read", texts: [asText(content) ?? ""], firstLine, linesAfter, notedByHost };
  }
  const tool = asText(tool_name)?.startsWith("mcp__") ? MCP : BUILT_IN.get(tool_name);
  if (tool === undefined || response.isImage || response.persistedOutputPath) return undefined;
  const { kind, fields, previewAbove, raisableTo = previewAbove } = tool;
  const texts = fields?.map((field) => asText(response[field]) ?? "") ?? textsOf(tool_response);
  if (lengthOf(texts) > raisableTo) return undefined;
  return { kind, texts, preview: { above: previewAbove, chars: PREVIEW_CHARS } };
}

/** The `updatedToolOutput` for that payload. Claude Code ignores any shape but the tool's own. */
export function updatedToolOutput(
  { tool_name, tool_response }: JsonObject,
  { texts }: ReplaceResult,
): unknown {
  const response = asObject(tool_response);
  if (tool_name === "Read") {
    const [content] = texts;
    const file = asObject(response.file);
    return { ...response, file: { ...file, content, numLines: countLineEnds(content) } };
  }
  const fields = BUILT_IN.get(tool_name)?.fields;
  if (fields === undefined) return withTexts(tool_response, texts);
  return { ...response, ...Object.fromEntries(fields.map((field, at) => [field, texts[at]])) };
}
