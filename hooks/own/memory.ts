import { hashText } from "../../lib/hash.ts";
import type { Memory } from "../../lib/own/decide.ts";
import { keyOf, parseRecord } from "../store/records.ts";
import { readText, type Store } from "../store/store.ts";

const DAY_MS = 24 * 3_600_000;
const KEEP_MS = 30 * DAY_MS;

/** A session's files. None is made, and no lock is taken, until a handler needs it. */
export function sessionMemory(store: Store, session: string): Memory {
  const name = `sessions/${keyOf(session)}`;
  const nameOf = (key: string): string => `${name}.${hashText(key).toString(36)}`;
  let lock: Deno.FsFile | undefined;

  function write(file: string, text: string): void {
    store.write(file, text);
    prune(store);
  }

  return {
    open() {
      // A handler reads `state` as a field, which cannot wait. The holder has a timeout.
      if (lock === undefined) {
        store.append(`${name}.lock`, new Uint8Array());
        lock = Deno.openSync(store.pathOf(`${name}.lock`), { write: true });
        lock.lockSync(true);
      }
      return parseRecord(readText(store, `${name}.json`) ?? "");
    },
    save: (state) => write(`${name}.json`, state),
    count: (key) => Number(readText(store, nameOf(key))) || 0,
    setCount: (key, count) =>
      count > 0 ? write(nameOf(key), `${count}`) : store.remove(nameOf(key)),
    isNew: (key) => store.markOnce(`${store.pathOf(name)} ${key}`),
  };
}

/** Once a day, removes the files that have not changed for 30 days. A lock goes with its state. */
function prune(store: Store): void {
  const ageOf = (name: string): number => Date.now() - (store.stat(name)?.changedAt ?? 0);
  if (ageOf("pruned") < DAY_MS) return;
  store.write("pruned", "");
  for (const folder of ["sessions", "warnings"]) {
    for (const name of store.list(folder).map((file) => `${folder}/${file}`)) {
      const age = Math.min(ageOf(name), ageOf(name.replace(/\.lock$/, ".json")));
      if (age >= KEEP_MS) store.remove(name);
    }
  }
}
