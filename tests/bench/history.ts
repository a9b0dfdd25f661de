// Transcripts shaped like a coding session's: several rows a response, and results of all sizes.
import { seeded } from "../rig/random.ts";

const { between, fraction } = seeded(11);
const CODE = '  const label = names.get("key") ?? `item ${index}`; // → the “default” one\n';
const code = (chars: number) => CODE.repeat(Math.ceil(chars / CODE.length));

/** The rows of one request and its tool's result. */
export function exchange(): string {
  const id = crypto.randomUUID();
  const common = () => ({
    parentUuid: crypto.randomUUID(),
    cwd: "/home/someone/project",
    sessionId: "bench",
    version: "2.1.358",
    uuid: crypto.randomUUID(),
    timestamp: new Date().toISOString(),
  });
  const usage = {
    input_tokens: between(1, 9),
    cache_creation_input_tokens: between(0, 3000),
    cache_read_input_tokens: between(9000, 150_000),
    output_tokens: between(20, 900),
    service_tier: "standard",
  };
  const response = (block) => ({
    message: {
      model: "claude-opus-5-6",
      id: `msg_${id}`,
      role: "assistant",
      content: [block],
      usage,
    },
    requestId: `req_${id}`,
    type: "assistant",
    ...common(),
  });
  const text = code(100 * 300 ** fraction());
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

export function history(megabytes: number): string {
  let text = "";
  while (text.length < megabytes * 1e6) text += exchange();
  return text;
}
