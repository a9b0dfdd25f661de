import { KINDS, type Usage } from "../../lib/budget/usage.ts";
import { unlessMissing, writeAll } from "../files.ts";
import type { Counted } from "../meter/requests.ts";
import { type Account, keyOf } from "./records.ts";
import { statePath, writing } from "./store.ts";

/** An entry is five doubles: the request's key, then its tokens by kind. */
const WIDTH = 1 + KINDS.length;
const ENTRY_BYTES = WIDTH * 8;
/** A few searches cost less than an index of the whole list. */
const SEARCHES_BEFORE_INDEX = 16;

function pathOf(accountId: string): string {
  return statePath(`accounts/${keyOf(accountId)}.counted`);
}

/** Tells whether the list holds every entry that the account relies on. */
export function isCountedWhole({ id, counted }: Account): boolean {
  return (unlessMissing(() => Deno.statSync(pathOf(id)).size) ?? 0) >= counted * ENTRY_BYTES;
}

/**
 * The requests that an account has counted: a list that only grows, whose last entry for a key
 * wins. `save` gives its new length. Entries count only once the account is stored with that
 * length, so a crash between the two writes counts nothing twice and loses nothing.
 */
export function openCounted({ id, counted }: Account): Counted & { save(): number } {
  const added = new Map<number, Usage>();
  let stored: Float64Array | undefined;
  let index: Map<number, number> | undefined;
  let searches = 0;

  function find(key: number): Usage | undefined {
    if (counted === 0) return undefined;
    stored ??= new Float64Array(Deno.readFileSync(pathOf(id)).buffer, 0, counted * WIDTH);
    if (++searches === SEARCHES_BEFORE_INDEX) {
      index = new Map();
      for (let at = 0; at < stored.length; at += WIDTH) index.set(stored[at], at);
    }
    const at = index ? index.get(key) ?? -1 : stored.lastIndexOf(key);
    if (at % WIDTH !== 0) return undefined;
    const [, input, output, cacheRead, cacheWrite] = stored.subarray(at, at + WIDTH);
    return { input, output, cacheRead, cacheWrite };
  }

  function save(): number {
    if (added.size === 0) return counted;
    const entries = new Float64Array(added.size * WIDTH);
    let at = 0;
    for (const [key, usage] of added) {
      entries[at++] = key;
      for (const kind of KINDS) entries[at++] = usage[kind];
    }
    writing(() => {
      const file = Deno.openSync(pathOf(id), { create: true, write: true, mode: 0o600 });
      try {
        file.seekSync(counted * ENTRY_BYTES, Deno.SeekMode.Start);
        writeAll(file, new Uint8Array(entries.buffer));
      } finally {
        file.close();
      }
    });
    return counted + added.size;
  }

  return { get: (key) => added.get(key) ?? find(key), set: (key, n) => added.set(key, n), save };
}
