// The Anthropic Messages protocol.
import type { Answer, Message, Protocol, Usage } from "./model.ts";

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

function countsOf(tokens: Partial<Usage>, forAnHour = 0) {
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = tokens;
  return {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
    cache_creation: {
      ephemeral_5m_input_tokens: cacheWrite - forAnHour,
      ephemeral_1h_input_tokens: forAnHour,
    },
  };
}

function usageOf({ usage, cacheWrite1h, webSearches, fast, iterations }: Answer) {
  const own = countsOf(usage, cacheWrite1h);
  const others = iterations?.map(({ type = "advisor_message", model, usage }) => (
    { type, model, ...countsOf(usage) }
  ));
  return {
    ...own,
    ...webSearches && { server_tool_use: { web_search_requests: webSearches } },
    ...fast && { speed: "fast" },
    ...others && { iterations: [...others, { type: "message", ...own }] },
  };
}

function responseOf(answer: Answer, model: string) {
  const { id, text, calls } = answer;
  const content = [
    ...text === undefined ? [] : [{ type: "text", text }],
    ...calls.map((call, index) => ({ type: "tool_use", id: `toolu_${id}${index}`, ...call })),
  ];
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  const usage = usageOf(answer);
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason,
    usage,
  };
}

function* events({ content, stop_reason, ...message }, cut: Answer["cut"]) {
  yield { type: "message_start", message: { ...message, content: [] } };
  for (const [index, block] of content.entries()) {
    const [empty, delta] = block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    yield { type: "content_block_start", index, content_block: { ...block, ...empty } };
    yield { type: "content_block_delta", index, delta };
    if (cut === "in-block") return;
    yield { type: "content_block_stop", index };
  }
  if (cut) return;
  yield { type: "message_delta", delta: { stop_reason }, usage: message.usage };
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
    const response = responseOf(answer, body.model);
    const headers = { "request-id": `req_${answer.id}` };
    // After a cut, the client may ask again without a stream.
    if (!body.stream) return Response.json(response, { headers });
    const stream = [...events(response, answer.cut)]
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    headers["content-type"] = "text/event-stream";
    return new Response(stream.join(""), { headers });
  },

  refuse: ({ status, message }) =>
    Response.json({ type: "error", error: { type: "invalid_request_error", message } }, { status }),
};
