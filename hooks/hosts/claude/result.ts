import { asCount, asFields, asText, type Fields } from "../../../lib/json.ts";
import { lengthOf } from "../../../lib/truncate/blocks.ts";
import { textsOf, withTexts } from "../../../lib/truncate/content.ts";
import type { ReplaceResult, ToolResult } from "../../../lib/truncate/decide.ts";

/** About what the model gets of a result that Claude Code has moved to a file. */
const PREVIEW_CHARS = 2_400;

/** The fields that hold a built-in tool's text, and the size above which it is only previewed. */
const TOOLS = new Map<unknown, { kind: "shell" | "other"; fields: string[]; shown: number }>([
  ["Bash", { kind: "shell", fields: ["stdout", "stderr"], shown: 30_000 }],
  ["PowerShell", { kind: "shell", fields: ["stdout", "stderr"], shown: 30_000 }],
  ["Grep", { kind: "other", fields: ["content"], shown: 20_000 }],
  ["WebFetch", { kind: "other", fields: ["result"], shown: 50_000 }],
]);

/** Reads the result in a `PostToolUse` payload; `undefined` when it has no text to cut. */
export function toolResultOf({ tool_name, tool_response }: Fields): ToolResult | undefined {
  if (asText(tool_name)?.startsWith("mcp__")) {
    return { kind: "other", texts: textsOf(tool_response) };
  }
  const response = asFields(tool_response);
  if (tool_name === "Read" && response.type === "text") {
    const { content, startLine } = asFields(response.file);
    return { kind: "read", texts: [asText(content) ?? ""], firstLine: asCount(startLine) };
  }
  const tool = TOOLS.get(tool_name);
  if (tool === undefined || response.isImage === true) return undefined;
  const texts = tool.fields.map((field) => asText(response[field]) ?? "");
  const previewed = response.persistedOutputPath !== undefined || lengthOf(texts) > tool.shown;
  return { kind: tool.kind, texts, hostShows: previewed ? PREVIEW_CHARS : undefined };
}

/** The `updatedToolOutput` for that payload. Claude Code ignores any shape but the tool's own. */
export function updatedToolOutput(
  { tool_name, tool_response }: Fields,
  { texts }: ReplaceResult,
): unknown {
  const response = asFields(tool_response);
  if (tool_name === "Read") {
    const file = { content: texts[0], numLines: texts[0].split("\n").length - 1 };
    return { ...response, file: { ...asFields(response.file), ...file } };
  }
  const fields = TOOLS.get(tool_name)?.fields;
  if (fields === undefined) return withTexts(tool_response, texts);
  return { ...response, ...Object.fromEntries(fields.map((field, at) => [field, texts[at]])) };
}
