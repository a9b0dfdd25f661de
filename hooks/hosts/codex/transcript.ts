import type { Usage } from "../../../lib/budget/usage.ts";
import { asCount, asObject, asText, asTime, type JsonObject } from "../../../lib/json.ts";
import { resolvePath } from "../../../lib/paths.ts";
import { listFolder, readStart } from "../../files.ts";
import type { RecordedRequest, TranscriptFormat, WorkerFile } from "../host.ts";

/** The first row ends in the whole system prompt. What we need of it comes before that. */
const HEAD_BYTES = 8192;

/** The leading fields of a file's first row. */
export function headOf(path: string): Record<string, string | undefined> {
  const [row] = readStart(path, HEAD_BYTES).split("\n");
  const fields = row.matchAll(/"(id|session_id|source|cli_version)":"([^"]*)"/g);
  return Object.fromEntries([...fields].reverse().map(([, name, value]) => [name, value]));
}

function usageOf(value: unknown): Usage {
  const usage = asObject(value);
  const cacheRead = asCount(usage.cached_input_tokens);
  const cacheWrite = asCount(usage.cache_write_input_tokens);
  const input = asCount(asCount(usage.input_tokens) - cacheRead - cacheWrite);
  return { input, output: asCount(usage.output_tokens), cacheRead, cacheWrite };
}

function request(row: JsonObject, notes: JsonObject): RecordedRequest | undefined {
  const payload = asObject(row.payload);
  const at = asTime(row.timestamp);
  if (row.type === "token_usage_record") {
    notes.hasRecords = true;
    const usage = usageOf(payload.usage);
    return { id: asText(payload.response_id), at, usage, model: asText(payload.model) };
  }
  if (notes.hasRecords) return undefined;

  // Before 0.153.0 there are only running totals. They repeat, and a fork may copy its source's.
  if (row.type === "session_meta" && notes.thread === undefined) {
    notes.thread = asText(payload.id);
    notes.copying = asText(payload.forked_from_id) !== undefined;
  } else if (payload.type === "task_started") {
    // These ids sort by time, so a turn from before the thread began is a copy.
    notes.copying &&= String(payload.turn_id) < String(notes.thread);
  } else if (payload.type === "token_count") {
    const info = asObject(payload.info);
    const total = asCount(asObject(info.total_token_usage).total_tokens);
    if (total === 0 || total === notes.total) return undefined;
    notes.total = total;
    if (notes.copying) return undefined;
    return { id: `${notes.thread} ${at} ${total}`, at, usage: usageOf(info.last_token_usage) };
  }
}

/** Every thread's file is in `YYYY/MM/DD/`, named by its start. Workers start after their lead. */
function searchWorkers(transcript: string): WorkerFile[] {
  const lead = resolvePath(Deno.cwd(), transcript);
  const session = headOf(lead).id;
  const [, root, day = ""] = /^(.*?)(\/\d{4}\/\d\d\/\d\d)?\/[^/]*$/s.exec(lead)!;
  const below = (folder: string): string[] =>
    listFolder(root + folder).flatMap(({ name, isDirectory }) => {
      const path = `${folder}/${name}`;
      if (!isDirectory) return /^rollout-.*\.jsonl$/.test(name) ? [root + path] : [];
      return day && /^\d+$/.test(name) && path >= day.slice(0, path.length) ? below(path) : [];
    });
  return session === undefined ? [] : below("").flatMap((path) => {
    const { id = session, session_id } = headOf(path);
    return session_id === session && id !== session ? [{ agent: id, path }] : [];
  });
}

export const transcripts: TranscriptFormat = {
  signature: /^[^\n]*"type":"session_meta"/,
  markers: ['"token_usage_record"', '"token_count"', '"task_started"', '"session_meta"'],
  request,
  searchWorkers,
};
