import { asCount, asObject, asText, asTime, type JsonObject } from "../../../lib/json.ts";
import { readStart } from "../../files.ts";
import type { RecordedRequest, TranscriptFormat } from "../host.ts";

/** A response is written again, under the same id, each time that its tool calls change. */
function request(row: JsonObject): RecordedRequest | undefined {
  if (row.type !== "gemini") return undefined;
  const tokens = asObject(row.tokens);
  const cacheRead = asCount(tokens.cached);
  const usage = {
    input: asCount(asCount(tokens.input) - cacheRead) + asCount(tokens.tool),
    output: asCount(tokens.output) + asCount(tokens.thoughts),
    cacheRead,
    cacheWrite: 0,
  };
  return { id: asText(row.id), at: asTime(row.timestamp), usage, model: asText(row.model) };
}

/** It is beside the lead's file, and named by the session's id, which that file's name shortens. */
export function workersFolder(transcript: string): string | undefined {
  const session = /^\{"sessionId":"([\w-]+)"/.exec(readStart(transcript, 256))?.[1];
  return session && transcript.replace(/[^\\/]*$/, session);
}

export function workerOf(fileName: string): string | undefined {
  return /^(.+)\.jsonl$/.exec(fileName)?.[1];
}

export const transcripts: TranscriptFormat = {
  signature: /^\{"sessionId":"[^"]*","projectHash"/,
  markers: ['"type":"gemini"'],
  request,
  workersFolder,
  workerOf,
};
