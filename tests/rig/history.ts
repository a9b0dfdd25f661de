// Transcripts shaped like a coding session's: several rows a response, and results of all sizes.
import { seeded } from "./random.ts";

const { between, fraction } = seeded(11);
const CODE = '  const label = names.get("key") ?? `item ${index}`; // → the “default” one\n';
export const code = (chars: number) => CODE.repeat(Math.ceil(chars / CODE.length));

/** What Claude Code 2.1.358 writes besides the fields that a count needs. */
const FULL = {
  row: { isSidechain: false, userType: "external", entrypoint: "cli", gitBranch: "main" },
  response: {
    toolInputStreamMs: 12,
    apiBlockIndex: 0,
    requestedModel: "claude-opus-5-6",
    promptCacheRequested: "5m",
    effort: "medium",
    perTurnEffort: "medium",
    madeBy: "model",
  },
  message: { type: "message", stop_reason: "tool_use", stop_details: null },
  usage: (written: number) => ({
    output_tokens_details: { thinking_tokens: 0 },
    server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
    cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: written },
    inference_geo: "",
    iterations: [],
    speed: "standard",
    fallback_credit: null,
  }),
};

/** The rows of one request and its tool's result, of 100 to `mostChars` characters. */
export function exchange({ mostChars = 30_000, bare = false } = {}): string {
  const full = bare ? undefined : FULL;
  const id = crypto.randomUUID();
  const common = () => ({
    parentUuid: crypto.randomUUID(),
    cwd: "/home/someone/project",
    sessionId: "bench",
    version: "2.1.358",
    uuid: crypto.randomUUID(),
    timestamp: new Date().toISOString(),
    ...full?.row,
  });
  const written = between(0, 3000);
  const usage = {
    input_tokens: between(1, 9),
    cache_creation_input_tokens: written,
    cache_read_input_tokens: between(9000, 150_000),
    output_tokens: between(20, 900),
    service_tier: "standard",
    ...full?.usage(written),
  };
  const response = (block) => ({
    message: {
      model: "claude-opus-5-6",
      id: `msg_${id}`,
      role: "assistant",
      content: [block],
      usage,
      ...full?.message,
    },
    requestId: `req_${id}`,
    ...full?.response,
    type: "assistant",
    ...common(),
  });
  const text = code(100 * (mostChars / 100) ** fraction());
  const result = {
    role: "user",
    content: [{ type: "tool_result", tool_use_id: id, content: text }],
  };
  return [
    response({ type: "text", text: code(between(50, 600)) }),
    response({ type: "tool_use", id, name: "Bash", input: { command: code(between(20, 900)) } }),
    { type: "user", message: result, toolUseResult: { stdout: text }, ...common() },
  ].map((row) => `${JSON.stringify(row)}\n`).join("");
}

export function history(megabytes: number, options = {}): string {
  let text = "";
  while (text.length < megabytes * 1e6) text += exchange(options);
  return text;
}
