import type { Store } from "./store.ts";

export interface StoreUntilFailure extends Store {
  /** What the first write that failed threw. */
  failure?: unknown;
  /** The files that were replaced before it. */
  written: string[];
}

/**
 * Lets work go on to its result when a write fails. That write and all later ones are dropped, so
 * the files are left as a kill would leave them.
 */
export function untilFailure(store: Store): StoreUntilFailure {
  function attempt(write: () => void): void {
    try {
      if (guarded.failure === undefined) write();
    } catch (error) {
      guarded.failure = error;
    }
  }
  const guarded: StoreUntilFailure = {
    ...store,
    written: [],
    write: (name, text) =>
      attempt(() => {
        store.write(name, text);
        guarded.written.push(name);
      }),
    append: (name, bytes, at) => attempt(() => store.append(name, bytes, at)),
  };
  return guarded;
}
