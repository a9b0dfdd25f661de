import { asObject, asText, type JsonObject } from "../json.ts";
import type { LimitOptions } from "../truncate/limit.ts";
import { planFit, type Shortened } from "./fit.ts";
import { requestTokensOf, withSmallerRequest } from "./parts.ts";

/** The fields by which one entry names another. */
const REFERENCES = ["firstKeptEntryId", "targetId", "fromId"];

/** An entry of a pi or OpenClaw session, without its text. */
interface Outline {
  type?: string;
  id?: string;
  parentId?: string;
  firstKeptEntryId?: string;
  targetId?: string;
  role?: string;
}

/** Hands over a session's entries in the order they were written. It is called several times. */
export type Entries = (visit: (entry: unknown, index: number) => void) => void;

function outlineOf(entry: unknown): Outline {
  const { type, id, parentId, firstKeptEntryId, targetId, message } = asObject(entry);
  return {
    type: asText(type),
    id: type === "session" ? undefined : asText(id),
    parentId: asText(parentId),
    firstKeptEntryId: asText(firstKeptEntryId),
    targetId: asText(targetId),
    role: asText(asObject(message).role),
  };
}

/** The entries from the root to the leaf. A parent always comes before its child in the file. */
function activeChain(outlines: Outline[]): Outline[] {
  const last = outlines.findLast((outline) => outline.id !== undefined);
  let wanted = last?.type === "leaf" ? last.targetId : last?.id;
  const chain: Outline[] = [];
  for (const outline of outlines.toReversed()) {
    if (wanted === undefined || outline.id !== wanted) continue;
    chain.push(outline);
    wanted = outline.parentId;
  }
  return chain.reverse();
}

/** The part of a chain that the model is sent: what the latest compaction kept, and all since. */
function inContext(chain: Outline[]): Outline[] {
  const latest = chain.findLast(({ type }) => type === "compaction" || type === "reset");
  if (latest === undefined) return chain;
  return chain.slice(chain.findIndex((o) => o === latest || o.id === latest.firstKeptEntryId));
}

/**
 * Makes the function that gives what the model reads of an entry. The last `context_edit` of a
 * message is read in its place, and usage counts only if nothing has changed the context since.
 */
function readerOf(sent: Outline[]): (entry: unknown, outline: Outline) => JsonObject | undefined {
  const edits = new Map(sent.filter(isEdit).map((edit) => [edit.targetId, edit]));
  const roles = new Map(
    sent.filter((one) => !isEdit(one)).map((one) => [edits.get(one.id) ?? one, one.role]),
  );
  const changedAt = sent.findLastIndex((one) => isEdit(one) || one.type === "compaction");
  const stale = new Set(sent.slice(0, changedAt + 1));
  return (entry, outline) => {
    if (!roles.has(outline)) return undefined;
    const { message, replacement, content, summary } = asObject(entry);
    const read = asObject(message ?? replacement ?? { content, summary });
    const usage = stale.has(outline) ? undefined : read.usage;
    return { ...read, role: roles.get(outline), usage };
  };
}

function isEdit({ type }: Outline): boolean {
  return type === "context_edit";
}

/** Gives each entry a new id of eight hex digits that no entry has. */
function newIds(entries: Outline[], all: Outline[]): Map<unknown, string> {
  const taken = new Set(all.map((outline) => outline.id));
  let count = 0;
  const next = (): string => (++count).toString(16).padStart(8, "0");
  return new Map(entries.map((outline) => {
    let id = next();
    while (taken.has(id)) id = next();
    return [outline.id, id];
  }));
}

/** How a session is fitted, and the entries of its new branch if it needs one. */
export interface Branch {
  counts: Shortened;
  copies?(add: (entry: JsonObject) => void): void;
}

/** Plans a branch that begins at the first message to be shortened. */
export function planBranch(entries: Entries, options: LimitOptions): Branch {
  const outlines: Outline[] = [];
  entries((entry) => outlines.push(outlineOf(entry)));
  const sent = inContext(activeChain(outlines));
  const read = readerOf(sent);
  const eachMessage = (visit: (message: JsonObject, outline: Outline) => void): void =>
    entries((entry, index) => {
      const message = read(entry, outlines[index]);
      if (message) visit(message, outlines[index]);
    });
  const { counts, changes, newFitter } = planFit(eachMessage, options);
  if (!changes) return { counts };

  const trial = newFitter();
  let first: Outline | undefined;
  let lastResponse: Outline | undefined;
  eachMessage((message, outline) => {
    if (first === undefined && trial.fit(message) !== message) first = outline;
    if (requestTokensOf(message) > 0) lastResponse = outline;
  });
  const onChain = sent.slice(sent.indexOf(first!));
  const chainIds = new Set(onChain.map((outline) => outline.id));
  // A label holds for the whole session, whichever branch it was written on.
  const labels = outlines.filter(({ type, targetId }) =>
    type === "label" && chainIds.has(targetId)
  );
  const copied = new Set([...onChain, ...labels]);
  const ids = newIds([...copied], outlines);

  function copies(add: (entry: JsonObject) => void): void {
    const { fit, tokensSaved } = newFitter();
    let parentId = onChain[0].parentId ?? null;
    entries((entry, index) => {
      const outline = outlines[index];
      if (!copied.has(outline)) return;
      const copy: JsonObject = { ...asObject(entry), id: ids.get(outline.id), parentId };
      parentId = ids.get(outline.id)!;
      for (const field of REFERENCES) if (ids.has(copy[field])) copy[field] = ids.get(copy[field]);
      if (outline === lastResponse) {
        copy.message = withSmallerRequest(asObject(copy.message), tokensSaved());
      }
      const message = read(entry, outline);
      const fitted = message && fit(message);
      const field = isEdit(outline) ? "replacement" : "message";
      if (fitted !== message) copy[field] = { ...asObject(copy[field]), content: fitted!.content };
      // The size in it is that of the session as it was.
      const error = asText(message?.errorMessage)?.replace(/\d+ tokens > /, "over the ");
      if (error) copy.message = { ...asObject(copy.message), errorMessage: error };
      add(copy);
    });
  }
  return { counts, copies };
}

/** A new branch on which a session fits its window again. */
export interface RecoveryPlan extends Shortened {
  /** Entries to append to the session, all or none. The last one is the new leaf. */
  entries: Record<string, unknown>[];
}

/**
 * Plans a branch of a pi or OpenClaw session on which it fits its window, or gives
 * `undefined` when nothing is to be shortened.
 * `entries` is the whole session, in the order it was written.
 *
 * @example
 * ```ts
 * import { planRecovery } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const message = { role: "toolResult", content: [{ type: "text", text: "x".repeat(900_000) }] };
 * const entries = [{ type: "message", id: "a1", parentId: null, message }];
 * const plan = planRecovery(entries, { contextWindowTokens: 200_000 })!;
 * assertEquals([plan.results, plan.charsBefore], [1, 900_000]);
 * assertEquals(planRecovery([...entries, ...plan.entries]), undefined);
 * ```
 */
export function planRecovery(
  entries: readonly unknown[],
  options: LimitOptions = {},
): RecoveryPlan | undefined {
  const { counts, copies } = planBranch((visit) => entries.forEach(visit), options);
  if (copies === undefined) return undefined;
  const plan: RecoveryPlan = { ...counts, entries: [] };
  copies((entry) => plan.entries.push(entry));
  return plan;
}
