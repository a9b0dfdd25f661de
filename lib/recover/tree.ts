import { asObject, asText, type JsonObject } from "../json.ts";
import { type LimitOptions, sum } from "../truncate/limit.ts";
import { fitterFor, type Shortened, weighMessage, type Weight } from "./fit.ts";

/** The fields by which one entry names another. */
const REFERENCES = ["firstKeptEntryId", "targetId", "fromId"];

/** An entry of a pi or OpenClaw session, without its text. */
export interface Outline {
  type?: string;
  id?: string;
  parentId?: string;
  firstKeptEntryId?: string;
  targetId?: string;
  weight: Weight;
}

export function outlineOf(entry: unknown, options: LimitOptions): Outline {
  const { type, id, parentId, firstKeptEntryId, targetId, message, replacement } = asObject(entry);
  const edited = replacement && { role: "toolResult", content: asObject(replacement).content };
  return {
    type: asText(type),
    id: type === "session" ? undefined : asText(id),
    parentId: asText(parentId),
    firstKeptEntryId: asText(firstKeptEntryId),
    targetId: asText(targetId),
    weight: weighMessage(message ?? edited ?? entry, options),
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

/** What each entry adds to a request. The last `context_edit` of a message is sent in its place. */
function weightsOf(sent: Outline[]): Map<Outline, Weight> {
  const edits = new Map(sent.filter(isEdit).map((edit) => [edit.targetId, edit]));
  return new Map(
    sent.filter((outline) => !isEdit(outline)).map((outline) => {
      const edit = edits.get(outline.id);
      if (edit === undefined) return [outline, outline.weight];
      if (outline.weight.results.length > 0) return [edit, edit.weight];
      return [edit, { results: [], other: sum(edit.weight.results.map(({ cost }) => cost)) }];
    }),
  );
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

/** Makes a branch from the session's entries, which `copy` must be given in order. */
export interface Brancher {
  counts: Shortened;
  copy(entry: unknown, index: number): JsonObject[];
}

/** Plans a branch that begins at the first result to be cut; `undefined` if there is none. */
export function brancherFor(outlines: Outline[], options: LimitOptions): Brancher | undefined {
  const sent = inContext(activeChain(outlines));
  const weights = weightsOf(sent);
  const { counts, needsCut, fit } = fitterFor([...weights.values()], options);
  const isCut = (outline: Outline): boolean =>
    weights.has(outline) && needsCut(weights.get(outline)!);
  const first = sent.findIndex(isCut);
  if (first < 0) return undefined;

  const onChain = sent.slice(first);
  const chainIds = new Set(onChain.map((outline) => outline.id));
  // A label holds for the whole session, whichever branch it was written on.
  const labels = outlines.filter(({ type, targetId }) =>
    type === "label" && chainIds.has(targetId)
  );
  const copied = new Set([...onChain, ...labels]);
  const ids = newIds([...copied], outlines);
  let parentId = onChain[0].parentId ?? null;
  return {
    counts,
    copy(entry, index) {
      if (!copied.has(outlines[index])) return [];
      const { id } = outlines[index];
      const copy: JsonObject = { ...asObject(entry), id: ids.get(id), parentId };
      parentId = ids.get(id)!;
      for (const field of REFERENCES) if (ids.has(copy[field])) copy[field] = ids.get(copy[field]);
      const field = isEdit(outlines[index]) ? "replacement" : "message";
      const message = asObject(copy[field]);
      if (isCut(outlines[index])) copy[field] = { ...message, content: fit(message.content) };
      return [copy];
    },
  };
}

/** A new branch on which a session fits its window again. */
export interface RecoveryPlan extends Shortened {
  /** Entries to append to the session, all or none. The last one is the new leaf. */
  entries: Record<string, unknown>[];
}

/**
 * Plans a branch of a pi or OpenClaw session with its oversized results shortened, or gives
 * `undefined` when there are none. `entries` is the whole session, in the order it was written.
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
  const brancher = brancherFor(entries.map((entry) => outlineOf(entry, options)), options);
  if (brancher === undefined) return undefined;
  const copies = entries.flatMap(brancher.copy);
  return brancher.counts.results > 0 ? { ...brancher.counts, entries: copies } : undefined;
}
