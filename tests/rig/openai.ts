// The OpenAI Responses protocol, streaming, as Codex speaks it.
import type { Answer, Message, Protocol, ToolCall } from "./model.ts";

function textOf(content): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.map((part) => part.text ?? part.encrypted_content).join("\n");
}

function messageOf(item): Message {
  const text = textOf(item.content ?? item.output ?? item.arguments ?? item.input);
  return {
    fromModel: item.role === "assistant" || /_call$/.test(item.type),
    text,
    results: /_output$/.test(item.type) ? [{ text, isError: false }] : [],
  };
}

/** `exec` takes a script, and `a.b` is the function `b` of the namespace `a`. */
function itemOf({ name, input }: ToolCall, call_id: string) {
  if (typeof input.script === "string") {
    return { type: "custom_tool_call", call_id, name, input: input.script };
  }
  const [short, namespace] = name.split(".").reverse();
  const json = JSON.stringify(input);
  return { type: "function_call", call_id, namespace, name: short, arguments: json };
}

function* events({ id, text, calls, usage }: Answer) {
  yield { type: "response.created", response: { id: `resp_${id}` } };
  const content = [{ type: "output_text", text }];
  const items = [
    ...text === undefined ? [] : [{ type: "message", role: "assistant", id: `msg_${id}`, content }],
    ...calls.map((call, index) => itemOf(call, `call_${id}${index}`)),
  ];
  for (const item of items) yield { type: "response.output_item.done", item };
  const input_tokens = usage.input + usage.cacheRead + usage.cacheWrite;
  const counts = {
    input_tokens,
    input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    output_tokens: usage.output,
    output_tokens_details: { reasoning_tokens: usage.output >> 1 },
    total_tokens: input_tokens + usage.output,
  };
  yield { type: "response.completed", response: { id: `resp_${id}`, usage: counts } };
}

export const openai: Protocol = {
  serves: (url) => url.pathname === "/v1/responses",

  read(body) {
    const messages = body.input.map(messageOf);
    const compacts = messages.at(-1).text.includes("CONTEXT CHECKPOINT COMPACTION");
    // Only the request for a title asks for JSON.
    return { kind: compacts ? "compaction" : body.text?.format ? "side" : "turn", messages };
  },

  answer(answer) {
    const stream = [...events(answer)]
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
  },

  refuse: ({ status, message }) => Response.json({ error: { message } }, { status }),
};
