// The Anthropic Messages protocol, streaming.
import type { Answer, Message, Protocol } from "./model.ts";

function textOf(content): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.map((block) => block.text ?? JSON.stringify(block.input) ?? textOf(block.content))
    .join("\n");
}

function messageOf({ role, content }): Message {
  const results = [content].flat().filter((block) => block?.type === "tool_result")
    .map((block) => ({ text: textOf(block.content), isError: block.is_error === true }));
  return { fromModel: role === "assistant", text: textOf(content), results };
}

function* events({ id, text, calls, usage: tokens }: Answer, model: string) {
  const usage = {
    input_tokens: tokens.input,
    output_tokens: tokens.output,
    cache_read_input_tokens: tokens.cacheRead,
    cache_creation_input_tokens: tokens.cacheWrite,
    cache_creation: { ephemeral_5m_input_tokens: tokens.cacheWrite, ephemeral_1h_input_tokens: 0 },
  };
  const blocks = [
    ...text === undefined ? [] : [[{ type: "text", text: "" }, { type: "text_delta", text }]],
    ...calls.map(({ name, input }, index) => [
      { type: "tool_use", id: `toolu_${id}${index}`, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]),
  ];
  const message = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  yield { type: "message_start", message };
  for (const [index, [content_block, delta]] of blocks.entries()) {
    yield { type: "content_block_start", index, content_block };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  yield { type: "message_delta", delta: { stop_reason }, usage };
  yield { type: "message_stop" };
}

export const anthropic: Protocol = {
  serves: (url) => url.pathname === "/v1/messages",

  read(body) {
    const messages = [{ role: "system", content: body.system }, ...body.messages].map(messageOf);
    const news = messages.slice(messages.findLastIndex(({ fromModel }) => fromModel) + 1);
    const asksForSummary = /create a detailed summary of|context summarization assistant/;
    if (news.some(({ text }) => asksForSummary.test(text))) return { kind: "compaction", messages };
    return { kind: body.tools?.length > 0 ? "turn" : "side", messages };
  },

  answer(answer, { body }) {
    const stream = [...events(answer, body.model)]
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    const headers = { "content-type": "text/event-stream", "request-id": `req_${answer.id}` };
    return new Response(stream.join(""), { headers });
  },

  refuse: ({ status, message }) =>
    Response.json({ type: "error", error: { type: "invalid_request_error", message } }, { status }),
};
