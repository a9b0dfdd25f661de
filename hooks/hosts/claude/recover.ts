import { asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { parentOf } from "../../../lib/paths.ts";
import { type Fitter, fitterFor, weigh, type Weight } from "../../../lib/recover/fit.ts";
import type { LimitOptions } from "../../../lib/truncate/limit.ts";
import { jsonLength, truncateValue } from "../../../lib/truncate/value.ts";
import { eachRow, type Recovery, type Rows } from "../../recover/rows.ts";

function isResult(block: unknown): block is JsonObject {
  return asObject(block).type === "tool_result";
}

/** Newer versions also log the messages of each request, on rows that have no `uuid`. */
function isLeadMessage(row: JsonObject): boolean {
  return row.message !== undefined && asText(row.uuid) !== undefined && !row.isSidechain;
}

function weighRow(row: JsonObject, options: LimitOptions): Weight {
  const blocks = isLeadMessage(row) ? [asObject(row.message).content].flat() : [];
  const contents = blocks.filter(isResult).map((block) => block.content);
  return weigh(contents, [blocks.filter((block) => !isResult(block)), row.attachment], options);
}

/** Weighs every row, and finds the first that the latest compaction left in the context. */
function survey(path: string, options: LimitOptions) {
  const weights: Weight[] = [];
  const indexOf = new Map<unknown, number>();
  let firstSent = 0;
  let lastMessage: JsonObject | undefined;
  eachRow(path, (row, index) => {
    if (row.subtype === "compact_boundary") {
      const { headUuid } = asObject(asObject(row.compactMetadata).preservedSegment);
      firstSent = indexOf.get(headUuid) ?? index;
    }
    if (asText(row.uuid)) indexOf.set(row.uuid, index);
    if (isLeadMessage(row)) lastMessage = row;
    weights.push(weighRow(row, options));
  });
  return { weights, firstSent, lastMessage };
}

function shorten(row: JsonObject, { fit }: Fitter): JsonObject {
  const message = asObject(row.message);
  const content = asList(message.content)
    .map((block) => isResult(block) ? { ...block, content: fit(block.content) } : block);
  // The second copy of the text, which is for the screen.
  const toolUseResult = truncateValue(row.toolUseResult, jsonLength(content) + 1_000);
  return { ...row, message: { ...message, content }, toolUseResult };
}

/** The same UUID for the same parts, so that a second run finds what the first one wrote. */
async function uuidFor(...parts: unknown[]): Promise<string> {
  const hash = await crypto.subtle.digest(
    "SHA-256",
    new TextEncoder().encode(JSON.stringify(parts)),
  );
  const hex = Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

/** Plans a new session beside a Claude Code transcript; `undefined` for a file of another kind. */
export async function recoverClaude(
  path: string,
  options: LimitOptions,
): Promise<Recovery | undefined> {
  const { weights, firstSent, lastMessage } = survey(path, options);
  const oldId = asText(lastMessage?.sessionId);
  if (lastMessage === undefined || oldId === undefined) return undefined;
  const sent = weights.slice(firstSent);
  const fitter = fitterFor(sent, options);
  const toCut = new Set(sent.filter(fitter.needsCut));
  if (toCut.size === 0) return { path, sessionId: oldId };

  const sessionId = await uuidFor(oldId, lastMessage.uuid, options);
  const rows: Rows = (add) =>
    eachRow(path, (row, index) => {
      const copy = toCut.has(weights[index]) ? shorten(row, fitter) : row;
      add("sessionId" in row ? { ...copy, sessionId } : copy);
    });
  return {
    path: `${parentOf(path)}/${sessionId}.jsonl`,
    sessionId,
    rows,
    counts: fitter.counts,
    next: `To go on, run this in the session's project folder:\n  claude --resume ${sessionId}`,
  };
}
