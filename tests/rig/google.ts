// The Gemini API's generateContent protocol, streaming.
import type { Message, Protocol } from "./model.ts";

function messageOf({ role, parts }): Message {
  const results = parts.flatMap(({ functionResponse }) => functionResponse?.response ?? [])
    .map(({ output, error }) => ({ text: String(error ?? output), isError: error !== undefined }));
  const texts = parts.flatMap(({ text, functionCall }) =>
    text ?? JSON.stringify(functionCall) ?? []
  );
  const text = [...texts, ...results.map(({ text }) => text)].join("\n");
  return { fromModel: role === "model", text, results };
}

export const google: Protocol = {
  serves: (url) => url.pathname.endsWith(":streamGenerateContent"),

  read: (body) => ({ kind: "turn", messages: body.contents.map(messageOf) }),

  /** The protocol has no cache writes, so a script must leave them out. */
  answer({ text, calls, usage }) {
    const parts = [
      ...text === undefined ? [] : [{ text }],
      ...calls.map(({ name, input }) => ({ functionCall: { name, args: input } })),
    ];
    const thoughts = usage.output >> 1;
    const chunk = {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP", index: 0 }],
      usageMetadata: {
        promptTokenCount: usage.input + usage.cacheRead,
        cachedContentTokenCount: usage.cacheRead,
        candidatesTokenCount: usage.output - thoughts,
        thoughtsTokenCount: thoughts,
        totalTokenCount: usage.input + usage.cacheRead + usage.output,
      },
    };
    const headers = { "content-type": "text/event-stream" };
    return new Response(`data: ${JSON.stringify(chunk)}\n\n`, { headers });
  },

  refuse: ({ status, message }) => Response.json({ error: { code: status, message } }, { status }),
};
