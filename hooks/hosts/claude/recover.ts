import { hashText } from "../../../lib/hash.ts";
import { asList, asObject, asText, type JsonObject } from "../../../lib/json.ts";
import { parentOf } from "../../../lib/paths.ts";
import { type Fitter, planFit } from "../../../lib/recover/fit.ts";
import { requestTokensOf, withSmallerRequest } from "../../../lib/recover/parts.ts";
import type { LimitOptions } from "../../../lib/truncate/limit.ts";
import { jsonLength, truncateValue } from "../../../lib/truncate/value.ts";
import { eachRow, type Recovery, type Rows } from "../../recover/rows.ts";

/** The API refuses a tool call's id with any of these, and Claude Code never mends one. */
const NOT_IN_ID = /[^\w-]/g;

/** Newer versions also log the messages of each request, on rows that have no `uuid`. */
function isMainMessage(row: JsonObject): boolean {
  return row.message !== undefined && asText(row.uuid) !== undefined && !row.isSidechain;
}

/** What the model reads of a row, as a message. */
function messageOf(row: JsonObject, isBeforeCompaction: boolean): JsonObject | undefined {
  if (row.isApiErrorMessage) return { errorMessage: isBeforeCompaction ? "" : row.errorDetails };
  if (isMainMessage(row)) {
    const message = asObject(row.message);
    if (message.model === "<synthetic>") return undefined;
    // Usage from before a compaction is that of a context which is gone.
    return isBeforeCompaction ? { ...message, usage: undefined } : message;
  }
  const { type, identity } = asObject(row.attachment);
  if (type === undefined || type === "prompt_snapshot" || row.isSidechain) return undefined;
  return { model: asObject(identity).modelId, output: row.rendered ?? row.attachment };
}

function withValidIds(message: JsonObject): JsonObject {
  let isChanged = false;
  const content = asList(message.content).map((block) => {
    const field = asObject(block).type === "tool_use" ? "id" : "tool_use_id";
    const id = asText(asObject(block)[field]) ?? "";
    const valid = id.replace(NOT_IN_ID, "_");
    if (valid === id) return block;
    isChanged = true;
    // `a.b` and `a:b` must not become one id.
    return { ...asObject(block), [field]: `${valid}_${hashText(id).toString(36)}` };
  });
  return isChanged ? { ...message, content } : message;
}

function survey(path: string) {
  const found = {
    boundary: -1,
    /** The first row that the latest compaction kept, if it kept any. */
    keptFrom: undefined as unknown,
    last: undefined as JsonObject | undefined,
    lastResponse: undefined as unknown,
    toolIds: 0,
  };
  eachRow(path, (row, index) => {
    if (row.subtype === "compact_boundary") {
      found.boundary = index;
      found.keptFrom = asObject(asObject(row.compactMetadata).preservedSegment).headUuid;
    }
    if (!isMainMessage(row)) return;
    const message = asObject(row.message);
    found.last = row;
    if (requestTokensOf(message) > 0) found.lastResponse = message.id ?? row.uuid;
    if (row.type === "assistant" && withValidIds(message) !== message) found.toolIds++;
  });
  return found;
}

function shorten(row: JsonObject, sent: JsonObject, { fit }: Fitter): JsonObject {
  const { content } = fit(sent);
  if (content === sent.content) return row;
  // The second copy of a result, which is for the screen.
  const toolUseResult = truncateValue(row.toolUseResult, jsonLength(content) + 1_000);
  return { ...row, message: { ...asObject(row.message), content }, toolUseResult };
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
  const { boundary, keptFrom, last, lastResponse, toolIds } = survey(path);
  const oldId = asText(last?.sessionId);
  if (last === undefined || oldId === undefined) return undefined;

  function eachWithMessage(visit: (row: JsonObject, sent?: JsonObject) => void): void {
    let isSent = false;
    eachRow(path, (row, index) => {
      isSent ||= index > boundary || (keptFrom !== undefined && row.uuid === keptFrom);
      visit(row, isSent ? messageOf(row, index < boundary) : undefined);
    });
  }

  const plan = planFit((visit) => eachWithMessage((_, sent) => sent && visit(sent)), options);
  const counts = { ...plan.counts, toolIds };
  if (!plan.changes && toolIds === 0) return { path, sessionId: oldId, counts };

  const sessionId = await uuidFor(oldId, last.uuid, counts.contextWindowTokens);
  const rows: Rows = (add) => {
    const fitter = plan.newFitter();
    let savedBeforeLast: number | undefined;
    eachWithMessage((row, sent) => {
      const isLast = (asObject(row.message).id ?? row.uuid) === lastResponse && isMainMessage(row);
      if (isLast) savedBeforeLast ??= fitter.tokensSaved();
      const copy = { ...sent ? shorten(row, sent, fitter) : row };
      if (isMainMessage(row)) copy.message = withValidIds(asObject(copy.message));
      if (isLast) copy.message = withSmallerRequest(asObject(copy.message), savedBeforeLast!);
      // It has the size of the session as it was.
      if (row.isApiErrorMessage) delete copy.errorDetails;
      add("sessionId" in row ? { ...copy, sessionId } : copy);
    });
  };
  return {
    path: `${parentOf(path)}/${sessionId}.jsonl`,
    sessionId,
    rows,
    counts,
    next: `To go on, run this in the session's project folder:\n  claude --resume ${sessionId}`,
  };
}
