// An MCP server on stdio. Its tools return numbered rows: `whole` asks the host to pass them all.
import { createInterface } from "node:readline";
import process from "node:process";

const server = {
  command: Deno.execPath(),
  args: ["run", "-A", "--no-config", import.meta.filename],
};

/** The arguments that give Claude Code this server. */
export const ROWS_SERVER = [
  `--mcp-config=${JSON.stringify({ mcpServers: { rows: server } })}`,
  "--allowedTools=mcp__rows",
];

/** A call for so many rows of 100 characters, each with the text of `file` in it. */
export const mcpRows = (tool: "whole" | "plain", rows: number, file?: string) => ({
  name: `mcp__rows__${tool}`,
  input: { rows, file },
});

const inputSchema = { type: "object", properties: { rows: { type: "number" } } };
const tools = [
  { name: "whole", inputSchema, _meta: { "anthropic/maxResultSizeChars": 500_000 } },
  { name: "plain", inputSchema },
];

const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "rows", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ arguments: { rows, file } }) => {
    const quoted = file ? Deno.readTextFileSync(file) : "";
    const row = (_, at) => `${`row ${at + 1} ${quoted}`.padEnd(99, ".")}\n`;
    return { content: [{ type: "text", text: Array.from({ length: rows }, row).join("") }] };
  },
};

if (import.meta.main) {
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line);
    const result = answers[method]?.(params) ?? {};
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  }
}
