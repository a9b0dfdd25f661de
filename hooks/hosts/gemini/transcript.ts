import { asCount, asObject, asText, asTime, type JsonObject } from "../../../lib/json.ts";
import { listFolder, readStart } from "../../files.ts";
import type { RecordedRequest, SubagentFile, TranscriptFormat } from "../../meter/format.ts";

/** A response is written again, under the same id, each time that its tool calls change. */
function requests(row: JsonObject): RecordedRequest[] {
  if (row.type !== "gemini") return [];
  const tokens = asObject(row.tokens);
  const cacheRead = asCount(tokens.cached);
  const usage = {
    input: asCount(asCount(tokens.input) - cacheRead) + asCount(tokens.tool),
    output: asCount(tokens.output) + asCount(tokens.thoughts),
    cacheRead,
    cacheWrite: 0,
  };
  const model = asText(row.model) ?? "unknown";
  return [{ id: asText(row.id), at: asTime(row.timestamp), usage, model }];
}

export function sessionOf(transcript: string): string | undefined {
  return /^\{\s*"sessionId":\s*"([\w-]+)"/.exec(readStart(transcript, 256))?.[1];
}

/** It is beside the main agent's file, and named by the session's id in full. */
export function subagentsFolder(transcript: string): string | undefined {
  const session = sessionOf(transcript);
  return session && transcript.replace(/[^\\/]*$/, session);
}

export function subagentOf(fileName: string): string | undefined {
  return /^(.+)\.jsonl$/.exec(fileName)?.[1];
}

function subagentFiles(transcript: string, isWanted: (path: string) => boolean): SubagentFile[] {
  const folder = subagentsFolder(transcript);
  return (folder === undefined ? [] : listFolder(folder)).flatMap(({ name }) => {
    const [agent, path] = [subagentOf(name), `${folder}/${name}`];
    return agent !== undefined && isWanted(path) ? [{ agent, path }] : [];
  });
}

export const transcripts: TranscriptFormat = {
  signature: /^\{\s*"sessionId":\s*"[^"]*",\s*"(projectHash|messages)"/,
  markers: ['"type":"gemini"'],
  requests,
  subagentFiles,
};
