import { asObject, asText, type JsonObject } from "../json.ts";
import type { LimitOptions } from "../truncate/limit.ts";
import { planFit, type Shortened } from "./fit.ts";
import { requestTokensOf, withSmallerRequest } from "./parts.ts";

/** The fields by which one entry names another. */
const REFERENCES = ["firstKeptEntryId", "targetId", "fromId"];

/** An entry of a pi or OpenClaw session, without its text. A huge session has many: keep it small. */
interface Outline {
  type?: string;
  id?: string;
  parentId?: string;
  /** The entry that this one names: its target, or the first that a compaction kept. */
  names?: string;
  role?: string;
  /** Whether the model reads it. The usage in a `stale` one is that of a context since changed. */
  read?: "fresh" | "stale";
  isCopied: boolean;
}

/** Hands over a session's entries in the order they were written. It is called several times. */
export type Entries = (visit: (entry: unknown, index: number) => void) => void;

function outlineOf(entry: unknown): Outline {
  const { type, id, parentId, firstKeptEntryId, targetId, fromId, message } = asObject(entry);
  return {
    type: asText(type),
    id: type === "session" ? undefined : asText(id),
    parentId: asText(parentId),
    names: asText(targetId ?? firstKeptEntryId ?? fromId),
    role: asText(asObject(message).role),
    read: undefined,
    isCopied: false,
  };
}

/** The entries from the root to the leaf. A parent always comes before its child in the file. */
function activeChain(outlines: Outline[]): Outline[] {
  const last = outlines.findLast((outline) => outline.id !== undefined);
  let wanted = last?.type === "leaf" ? last.names : last?.id;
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
  return chain.slice(chain.findIndex((o) => o === latest || o.id === latest.names));
}

/** Marks what the model reads. The last `context_edit` of a message is read in its place. */
function markRead(sent: Outline[]): void {
  const edits = new Map(sent.filter(isEdit).map((edit) => [edit.names, edit]));
  const changedAt = sent.findLastIndex((one) => isEdit(one) || one.type === "compaction");
  sent.forEach((outline, index) => {
    if (isEdit(outline)) return;
    const source = edits.get(outline.id) ?? outline;
    source.role = outline.role;
    source.read = index > changedAt ? "fresh" : "stale";
  });
}

function messageOf(entry: unknown, { read, role }: Outline): JsonObject | undefined {
  if (read === undefined) return undefined;
  const { message, replacement, content, summary } = asObject(entry);
  const fields: JsonObject = { ...asObject(message ?? replacement ?? { content, summary }), role };
  return read === "fresh" ? fields : { ...fields, usage: undefined, errorMessage: undefined };
}

function isEdit({ type }: Outline): boolean {
  return type === "context_edit";
}

/** Makes ids of eight hex digits that no entry has. */
function idMaker(all: Outline[]): () => string {
  const taken = Uint32Array.from(all, ({ id = "" }) => parseInt(id, 16)).sort();
  let [count, passed] = [0, 0];
  return () => {
    for (count++; passed < taken.length && taken[passed] <= count; passed++) {
      if (taken[passed] === count) count++;
    }
    return count.toString(16).padStart(8, "0");
  };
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
  markRead(sent);
  const eachMessage = (visit: (message: JsonObject, outline: Outline) => void): void =>
    entries((entry, index) => {
      const message = messageOf(entry, outlines[index]);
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
  const named = new Set(outlines.map((outline) => outline.names));
  const namedOnChain = new Set(onChain.filter(({ id }) => named.has(id)).map(({ id }) => id));
  // A label holds for the whole session, whichever branch it was written on.
  const labels = outlines.filter(({ type, names }) => type === "label" && namedOnChain.has(names));
  for (const outline of onChain.concat(labels)) outline.isCopied = true;

  function copies(add: (entry: JsonObject) => void): void {
    const { fit, tokensSaved } = newFitter();
    const nextId = idMaker(outlines);
    const ids = new Map<unknown, string>();
    let parentId = onChain[0].parentId ?? null;
    entries((entry, index) => {
      const outline = outlines[index];
      if (!outline.isCopied) return;
      const id = nextId();
      if (named.has(outline.id)) ids.set(outline.id, id);
      const copy: JsonObject = { ...asObject(entry), id, parentId };
      parentId = id;
      for (const field of REFERENCES) if (ids.has(copy[field])) copy[field] = ids.get(copy[field]);
      if (outline === lastResponse) {
        copy.message = withSmallerRequest(asObject(copy.message), tokensSaved());
      }
      const message = messageOf(entry, outline);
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
