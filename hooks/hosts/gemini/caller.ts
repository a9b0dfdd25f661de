// A worker's payloads are the same as the main agent's. But every agent's transcript records its tool
// calls before they run, so the caller is the one that is waiting for this call.
import { MAIN } from "../../../lib/core/event.ts";
import { asList, asObject, type JsonObject } from "../../../lib/json.ts";
import { lastChangeOf, listFolder, unlessMissing } from "../../files.ts";
import { scanRows } from "../../meter/scan.ts";
import { linesWith } from "../../meter/sieve.ts";
import { subagentOf, subagentsFolder, transcripts } from "./transcript.ts";

/** Starts a worker, and returns when it has ended. */
export const DISPATCH_TOOL = "invoke_agent";

const TAIL_BYTES = 1 << 14;

/** Tells whether the main agent is waiting for subagents, so that a request must be theirs. */
export function hasSubagents(transcript: string): boolean {
  return waiting(MAIN, transcript).calls.some(({ name }) => name === DISPATCH_TOOL);
}

/** A subagent's first message, with which each of its requests begins. */
export function taskOfSubagent(transcript: string, agent: string): string | undefined {
  let task: string | undefined;
  unlessMissing(() =>
    scanRows(
      `${subagentsFolder(transcript)}/${agent}.jsonl`,
      0,
      linesWith(['"type":"user"']),
      (row) => {
        task ??= asList(row.content).map((part) => asObject(part).text).join("");
      },
    )
  );
  return task;
}

/** Who made a tool call. Nobody can tell when two agents are making the very same one. */
export function callerOf(transcript: string, tool: string, input: JsonObject): string | undefined {
  const main = waiting(MAIN, transcript);
  const isWaiting = main.calls.some(({ name }) => name === DISPATCH_TOOL);
  if (!isWaiting || tool === DISPATCH_TOOL) return main.agent;

  const folder = subagentsFolder(transcript);
  const workers = (folder === undefined ? [] : listFolder(folder)).flatMap(({ name }) => {
    const [agent, path] = [subagentOf(name), `${folder}/${name}`];
    const changedAt = lastChangeOf(path) ?? 0;
    return agent !== undefined && changedAt >= main.since ? [waiting(agent, path)] : [];
  });
  // The host may have filled in arguments, so they only break a tie.
  const byName = [main, ...workers].filter(({ calls }) => calls.some(({ name }) => name === tool));
  const found = byName.length === 1
    ? byName
    : byName.filter(({ calls }) => calls.some((call) => isSameCall(call, tool, input)));
  return found.length === 1 ? found[0].agent : undefined;
}

function isSameCall({ name, args }: JsonObject, tool: string, input: JsonObject): boolean {
  return name === tool && JSON.stringify(args) === JSON.stringify(input);
}

/** The calls of an agent's last response that have not been answered. */
function waiting(
  agent: string,
  path: string,
): { agent: string; calls: JsonObject[]; since: number } {
  const row = unlessMissing(() => lastResponse(path)) ?? {};
  return {
    agent,
    calls: asList(row.toolCalls).map(asObject).filter(({ status }) => status === "scheduled"),
    // A file system's clock is coarse.
    since: Date.parse(String(row.timestamp)) - 2000,
  };
}

function lastResponse(path: string): JsonObject | undefined {
  const { size } = Deno.statSync(path);
  const responses = linesWith(transcripts.markers);
  let last: JsonObject | undefined;
  for (let tail = TAIL_BYTES, from = size; last === undefined && from > 0; tail *= 8) {
    from = Math.max(0, size - tail);
    scanRows(path, from, responses, (row) => last = row.type === "gemini" ? row : last);
  }
  return last;
}
