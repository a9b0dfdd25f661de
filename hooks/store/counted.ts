import { COUNTS, type Counts, NO_USAGE } from "../../lib/spend/usage.ts";
import type { Counted } from "../meter/requests.ts";
import type { Run } from "./records.ts";
import type { Store } from "./store.ts";

/** An entry is some doubles: the request's key, then its counts. */
const WIDTH = 1 + COUNTS.length;
export const ENTRY_BYTES = WIDTH * Float64Array.BYTES_PER_ELEMENT;
/** A few searches cost less than an index of the whole list. */
const SEARCHES_BEFORE_INDEX = 16;

export function countedName(run: string): string {
  return `runs/${run}.counted`;
}

export interface CountedList extends Counted {
  /** Writes what was added, and gives the new number of entries. */
  save(): number;
}

/**
 * The requests that a run has read from transcripts: a list that only grows, whose last entry for
 * a key wins. Like the journal, it is valid up to the length that the run is stored with.
 */
export function openCounted(store: Store, { id, countedEntries }: Run): CountedList {
  const added = new Map<number, Counts>();
  let stored: Float64Array | undefined;
  let index: Map<number, number> | undefined;
  let searches = 0;

  function find(key: number): Counts | undefined {
    if (countedEntries === 0) return undefined;
    stored ??= new Float64Array(store.read(countedName(id))!.buffer, 0, countedEntries * WIDTH);
    if (++searches === SEARCHES_BEFORE_INDEX) {
      index = new Map();
      for (let at = 0; at < stored.length; at += WIDTH) index.set(stored[at], at);
    }
    const at = index ? index.get(key) ?? -1 : stored.lastIndexOf(key);
    if (at % WIDTH !== 0) return undefined;
    const counts: Counts = { ...NO_USAGE };
    for (const [column, name] of COUNTS.entries()) counts[name] = stored[at + 1 + column];
    return counts;
  }

  function save(): number {
    if (added.size === 0) return countedEntries;
    const entries = [...added].flatMap((
      [key, counts],
    ) => [key, ...COUNTS.map((name) => counts[name] ?? 0)]);
    const bytes = new Uint8Array(new Float64Array(entries).buffer);
    store.append(countedName(id), bytes, countedEntries * ENTRY_BYTES);
    return countedEntries + added.size;
  }

  return {
    get: (key) => added.get(key) ?? find(key),
    set: (key, counts) => added.set(key, counts),
    save,
  };
}
