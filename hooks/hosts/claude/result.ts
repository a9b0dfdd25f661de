import { asCount, asFields, asText, type Fields } from "../../../lib/json.ts";
import { lengthOf } from "../../../lib/truncate/blocks.ts";
import { countLineEnds } from "../../../lib/truncate/boundary.ts";
import { textsOf, withTexts } from "../../../lib/truncate/content.ts";
import type { ReplaceResult, ToolResult } from "../../../lib/truncate/decide.ts";

/** The fields that hold a built-in tool's text, and the size above which it is only previewed. */
const TOOLS = new Map<unknown, { kind: "shell" | "other"; fields: string[]; shown: number }>([
  ["Bash", { kind: "shell", fields: ["stdout", "stderr"], shown: 30_000 }],
  ["Grep", { kind: "other", fields: ["content"], shown: 20_000 }],
  ["WebFetch", { kind: "other", fields: ["result"], shown: 50_000 }],
]);

/** An MCP tool can raise its threshold as far as `MCP_MOST`, and no payload says whether it has. */
const MCP_PREVIEW = { above: 50_000, chars: 2_000 };
const MCP_MOST = 500_000;

/**
 * Reads the result in a `PostToolUse` payload. Gives `undefined` when it has no text to cut, or
 * when Claude Code will itself save it and show the model a short preview.
 */
export function toolResultOf({ tool_name, tool_response }: Fields): ToolResult | undefined {
  if (asText(tool_name)?.startsWith("mcp__")) {
    const texts = textsOf(tool_response);
    return lengthOf(texts) > MCP_MOST ? undefined : { kind: "other", texts, preview: MCP_PREVIEW };
  }
  const response = asFields(tool_response);
  if (tool_name === "Read" && response.type === "text") {
    const { content, startLine, numLines, totalLines, truncatedByTokenCap } = asFields(
      response.file,
    );
    const firstLine = asCount(startLine) || 1;
    const linesAfter = asCount(asCount(totalLines) - (firstLine - 1) - asCount(numLines));
    const notedByHost = truncatedByTokenCap === true;
    return { kind: "read", texts: [asText(content) ?? ""], firstLine, linesAfter, notedByHost };
  }
  const tool = TOOLS.get(tool_name);
  if (tool === undefined || response.isImage || response.persistedOutputPath) return undefined;
  const texts = tool.fields.map((field) => asText(response[field]) ?? "");
  return lengthOf(texts) > tool.shown ? undefined : { kind: tool.kind, texts };
}

/** The `updatedToolOutput` for that payload. Claude Code ignores any shape but the tool's own. */
export function updatedToolOutput(
  { tool_name, tool_response }: Fields,
  { texts }: ReplaceResult,
): unknown {
  const response = asFields(tool_response);
  if (tool_name === "Read") {
    const [content] = texts;
    const file = asFields(response.file);
    return { ...response, file: { ...file, content, numLines: countLineEnds(content) } };
  }
  const fields = TOOLS.get(tool_name)?.fields;
  if (fields === undefined) return withTexts(tool_response, texts);
  return { ...response, ...Object.fromEntries(fields.map((field, at) => [field, texts[at]])) };
}
