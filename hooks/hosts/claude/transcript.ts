import { addUsage, type Counts, NO_USAGE } from "../../../lib/spend/usage.ts";
import { asCount, asList, asObject, asText, asTime, type JsonObject } from "../../../lib/json.ts";
import type { HostTotal } from "../../../lib/spend/spend.ts";
import { listFolder } from "../../files.ts";
import type { Notes, RecordedRequest, SubagentFile, TranscriptFormat } from "../../meter/format.ts";

/** Reads the `usage` of the Messages API, or that of a step in process. */
export function usageOf(value: unknown): Counts {
  const usage = asObject(value);
  const counts: Counts = {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
  };
  const forAnHour = asCount(asObject(usage.cache_creation ?? usage).ephemeral_1h_input_tokens);
  if (forAnHour > 0) counts.cacheWrite1h = Math.min(forAnHour, counts.cacheWrite);
  const searches = asCount(asObject(usage.server_tool_use).web_search_requests);
  if (searches > 0) counts.webSearches = searches;
  return counts;
}

function requests(row: JsonObject, notes: Notes): RecordedRequest[] {
  if (row.type === "assistant") return response(row);
  if (row.type === "progress") return subagentProgress(asObject(row.data));
  if (row.type === "cost-state") notes.hostTotal = hostTotalOf(row) ?? notes.hostTotal;
  return row.compactMetadata === undefined ? [] : [compaction(row)];
}

/** A response's own request, and those that it made to an advisor. */
function response(row: JsonObject): RecordedRequest[] {
  const message = asObject(row.message);
  const id = asText(message.id) ?? asText(row.requestId) ?? asText(row.uuid);
  const at = asTime(row.timestamp);
  const model = asText(message.model) ?? "unknown";
  const { speed, iterations } = asObject(message.usage);
  const own: RecordedRequest = { id, at, model, usage: usageOf(message.usage) };
  if (!message.stop_reason) own.usage.unfinished = 1;
  if (speed === "fast") own.fast = true;
  if (asList(iterations).length === 0) return [own];

  // Any other iteration is in the response's own counts, or a failed attempt that is not billed.
  const advice = asList(iterations).map(asObject).filter(({ type }) => type === "advisor_message");
  return [own].concat(advice.map((iteration, index) => ({
    id: `${id ?? at} advisor ${index}`,
    at,
    model: asText(iteration.model) ?? asText(row.advisorModel) ?? model,
    usage: usageOf(iteration),
    kind: "side",
  })));
}

/** Some versions record a subagent's responses only here, in its parent's file. */
function subagentProgress(data: JsonObject): RecordedRequest[] {
  const row = asObject(data.message);
  if (data.type !== "agent_progress" || row.type !== "assistant") return [];
  const agent = asText(data.agentId) ?? "subagent";
  return response(row).map((request) => ({ ...request, agent }));
}

/** Compaction leaves no usage behind, but it read the old context and wrote the new one. */
function compaction(row: JsonObject): RecordedRequest {
  const { preTokens, postTokens } = asObject(row.compactMetadata);
  const usage = { ...NO_USAGE, input: asCount(preTokens), output: asCount(postTokens) };
  return { id: asText(row.uuid), at: asTime(row.timestamp), usage, kind: "estimate" };
}

/** The client writes this row only when a session ends or is cleared. */
function hostTotalOf({ modelUsage, totalCostUSD, startTime }: JsonObject): HostTotal | undefined {
  if (typeof totalCostUSD !== "number" || totalCostUSD < 0) return undefined;
  const usage = Object.values(asObject(modelUsage)).map(asObject).map((model): Counts => ({
    input: asCount(model.inputTokens),
    output: asCount(model.outputTokens),
    cacheRead: asCount(model.cacheReadInputTokens),
    cacheWrite: asCount(model.cacheCreationInputTokens),
    webSearches: asCount(model.webSearchRequests),
  })).reduce((sum, counts) => addUsage(sum, counts), NO_USAGE);
  return { usage, usd: totalCostUSD, since: asCount(startTime) };
}

export function subagentOf(fileName: string): string | undefined {
  return /^agent-(.+)\.jsonl$/.exec(fileName)?.[1];
}

/** A workflow's subagents are in folders further down. */
function subagentFiles(transcript: string, isWanted: (path: string) => boolean): SubagentFile[] {
  const below = (folder: string): SubagentFile[] =>
    listFolder(folder).flatMap(({ name, isDirectory }) => {
      const path = `${folder}/${name}`;
      if (isDirectory) return below(path);
      const agent = subagentOf(name);
      return agent !== undefined && isWanted(path) ? [{ agent, path }] : [];
    });
  return transcript.endsWith(".jsonl") ? below(transcript.replace(/\.jsonl$/, "/subagents")) : [];
}

export const transcripts: TranscriptFormat = {
  markers: [
    // This comes early: the row's start is near, and a row torn before its usage is noticed.
    '"role":"assistant"',
    '"input_tokens":',
    '_input_tokens":',
    '"output_tokens"',
    '"compactMetadata"',
    '"totalCostUSD":',
  ],
  requests,
  subagentFiles,
};
