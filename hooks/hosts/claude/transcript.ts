import { NO_USAGE, type Usage } from "../../../lib/budget/usage.ts";
import { asCount, asObject, asText, asTime, type JsonObject } from "../../../lib/json.ts";
import type { RecordedRequest, TranscriptFormat } from "../host.ts";

/** Reads the `usage` of the Messages API. */
export function usageOf(value: unknown): Usage {
  const usage = asObject(value);
  return {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
  };
}

function request(row: JsonObject): RecordedRequest | undefined {
  const at = asTime(row.timestamp);
  if (row.type === "assistant") {
    const message = asObject(row.message);
    const id = asText(message.id) ?? asText(row.requestId) ?? asText(row.uuid);
    return { id, at, usage: usageOf(message.usage), model: asText(message.model) };
  }
  return row.compactMetadata === undefined ? undefined : compaction(row, at);
}

/** Compaction leaves no usage behind, but it read the old context and wrote the new one. */
function compaction(row: JsonObject, at: number | undefined): RecordedRequest {
  const { preTokens, postTokens } = asObject(row.compactMetadata);
  const usage = { ...NO_USAGE, input: asCount(preTokens), output: asCount(postTokens) };
  return { id: asText(row.uuid), at, usage, estimated: true };
}

export const transcripts: TranscriptFormat = {
  markers: [
    // This comes early: the row's start is near, and a row torn before its usage is noticed.
    '"role":"assistant"',
    '"input_tokens":',
    '_input_tokens":',
    '"output_tokens"',
    '"compactMetadata"',
  ],
  request,
  workersFolder: (transcript) =>
    /\.jsonl$/.test(transcript) ? transcript.replace(/\.jsonl$/, "/subagents") : undefined,
  workerOf: (fileName) => /^agent-(.+)\.jsonl$/.exec(fileName)?.[1],
};
