// A conversation as the plugin gets it at a compaction, to and from the shape of the Messages API.

import { asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";

/** Its content is the text, then the calls, then the results. */
export function toApiMessage(message: unknown): JsonObject {
  const { role, text, toolUses, toolResults } = asObject(message);
  const content = [
    { type: "text", text: asText(text) ?? "" },
    ...asList(toolUses).map((use) => ({ type: "tool_use", input: asObject(use).input })),
    ...asList(toolResults).map((one) => ({ type: "tool_result", content: asObject(one).text })),
  ];
  return { role, content };
}

/** A message that keeps its `handle` stands as the host has it, so a shorter one is built anew. */
export function withShorter(message: unknown, shorter: JsonObject | undefined): unknown {
  if (shorter === undefined) return message;
  const { role, toolUses, toolResults } = asObject(message);
  const [{ text }, ...blocks] = asList(shorter.content).map(asObject);
  const [uses, results] = [toolUses, toolResults].map((list) => asList(list).map(asObject));
  return {
    role,
    text,
    toolUses: uses.map(({ tool_use_id, tool }, index) => (
      { tool_use_id, tool, input: blocks[index].input }
    )),
    ...results.length > 0 && {
      toolResults: results.map(({ tool_use_id, isError }, index) => (
        { tool_use_id, isError, text: blocks[uses.length + index].content }
      )),
    },
  };
}
