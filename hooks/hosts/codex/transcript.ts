import type { PlanReading } from "../../../lib/spend/plan.ts";
import type { Usage } from "../../../lib/spend/usage.ts";
import { asCount, asObject, asText, asTime, type JsonObject } from "../../../lib/json.ts";
import { resolvePath } from "../../../lib/paths.ts";
import { listFolder, readStart } from "../../files.ts";
import type { Notes, RecordedRequest, SubagentFile, TranscriptFormat } from "../../meter/format.ts";

/** The first row ends in the whole system prompt. What we need of it comes before that. */
const HEAD_BYTES = 8192;

/** Where no row marks a turn's start, copies are told by being written as the thread begins. */
const COPYING_MS = 1000;

/** The plan's windows by their length in hours. */
const WINDOWS: Record<number, PlanReading["window"] | undefined> = { 5: "five-hour", 168: "week" };

/** The leading fields of a file's first row. */
export function headOf(path: string, read = readStart): Record<string, string | undefined> {
  const [row] = read(path, HEAD_BYTES).split("\n");
  const fields = row.matchAll(/"(id|session_id|parent_thread_id|source|cli_version)":"([^"]*)"/g);
  return Object.fromEntries([...fields].reverse().map(([, name, value]) => [name, value]));
}

function usageOf(value: unknown): Usage {
  const usage = asObject(value);
  const cacheRead = asCount(usage.cached_input_tokens);
  const cacheWrite = asCount(usage.cache_write_input_tokens);
  const input = asCount(asCount(usage.input_tokens) - cacheRead - cacheWrite);
  return { input, output: asCount(usage.output_tokens), cacheRead, cacheWrite };
}

function requests(row: JsonObject, notes: Notes): RecordedRequest[] {
  const payload = asObject(row.payload);
  if (row.type === "turn_context") notes.model = asText(payload.model);
  if (payload.type === "thread_settings_applied") {
    notes.fast = asObject(payload.thread_settings).service_tier === "priority";
  }
  if (payload.type === "token_count") notePlan(asObject(payload.rate_limits), notes);

  const at = asTime(row.timestamp);
  const model = asText(payload.model) ?? asText(notes.model) ?? "unknown";
  const request = { at, model, ...notes.fast === true && { fast: true } };
  if (row.type === "token_usage_record") {
    notes.hasRecords = true;
    return [{ id: asText(payload.response_id), usage: usageOf(payload.usage), ...request }];
  }
  if (notes.hasRecords) return [];

  // Before 0.153.0 there are only running totals. They repeat, and a fork may copy its source's.
  noteCopying(row, payload, notes);
  if (payload.type !== "token_count") return [];
  const info = asObject(payload.info);
  const total = asCount(asObject(info.total_token_usage).total_tokens);
  if (total === 0 || total === notes.total) return [];
  notes.total = total;
  const id = `${notes.thread} ${at} ${total}`;
  return notes.copying ? [] : [{ id, usage: usageOf(info.last_token_usage), ...request }];
}

/** Follows whether the rows are still those that a thread copied from its source or parent. */
function noteCopying(row: JsonObject, payload: JsonObject, notes: Notes): void {
  if (row.type === "session_meta" && notes.thread === undefined) {
    const spawn = asObject(asObject(asObject(payload.source).subagent).thread_spawn);
    notes.thread = asText(payload.id);
    notes.copying = asText(payload.forked_from_id ?? spawn.parent_thread_id) !== undefined;
    notes.copiesEnd = (asTime(row.timestamp) ?? 0) + COPYING_MS;
  } else if (payload.type === "task_started") {
    // These ids sort by time, so a turn from before the thread began is a copy.
    notes.copying &&= String(payload.turn_id) < String(notes.thread);
    notes.copiesEnd = undefined;
  } else if (typeof notes.copiesEnd === "number") {
    notes.copying &&= (asTime(row.timestamp) ?? 0) < notes.copiesEnd;
  }
}

function notePlan({ limit_id, primary, secondary }: JsonObject, notes: Notes): void {
  // A single model can have limits of its own, under another id.
  if ((limit_id ?? "codex") !== "codex") return;
  const plan = [primary, secondary].map(asObject).flatMap((limit): PlanReading[] => {
    const window = WINDOWS[Math.round(asCount(limit.window_minutes) / 60)];
    const [percent, resetsAt] = [limit.used_percent, asCount(limit.resets_at) * 1000];
    return window && typeof percent === "number" && resetsAt ? [{ window, percent, resetsAt }] : [];
  });
  if (plan.length > 0) notes.plan = plan;
}

/** Every thread's file is in `YYYY/MM/DD/`, named by its start. Lists those from this one's day on. */
export function rolloutsFrom(transcript: string): string[] {
  const full = resolvePath(Deno.cwd(), transcript);
  const [, root, day = ""] = /^(.*?)(\/\d{4}\/\d\d\/\d\d)?\/[^/]*$/s.exec(full)!;
  const below = (folder: string): string[] =>
    listFolder(root + folder).flatMap(({ name, isDirectory }) => {
      const path = `${folder}/${name}`;
      if (!isDirectory) return /^rollout-.*\.jsonl(\.zst)?$/.test(name) ? [root + path] : [];
      return day && /^\d+$/.test(name) && path >= day.slice(0, path.length) ? below(path) : [];
    });
  return below("");
}

/** The threads among `paths` that descend from a transcript's, automatic reviews included. */
export function descendantsOf(
  transcript: string,
  paths: string[],
  read = readStart,
): SubagentFile[] {
  const main = headOf(transcript, read).id;
  if (main === undefined) return [];
  const family = new Set<string | undefined>([main]);
  // Old versions name only a thread's parent, whose file sorts before it.
  return paths.toSorted().flatMap((path) => {
    const { id = main, session_id, parent_thread_id } = headOf(path, read);
    if (id === main || (session_id !== main && !family.has(parent_thread_id))) return [];
    family.add(id);
    return [{ agent: id, path }];
  });
}

/** Codex compresses only the files of threads that have long been idle. */
function subagentFiles(transcript: string, isWanted: (path: string) => boolean): SubagentFile[] {
  const paths = rolloutsFrom(transcript).filter((path) =>
    path.endsWith(".jsonl") && isWanted(path)
  );
  return descendantsOf(transcript, paths);
}

export const transcripts: TranscriptFormat = {
  signature: /^[^\n]*"type":"session_meta"/,
  markers: [
    '"token_usage_record"',
    '"token_count"',
    '"task_started"',
    '"session_meta"',
    '"turn_context"',
    '"thread_settings_applied"',
  ],
  hasSilentAgents: true,
  requests,
  subagentFiles,
};
