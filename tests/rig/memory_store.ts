// The twin of the store, in memory.
import type { Store } from "../../hooks/store/store.ts";

export function memoryStore(now = () => 0): Store {
  const files = new Map<string, { bytes: Uint8Array; changedAt: number }>();
  const [marks, locks] = [new Set(), new Map()];
  const below = (name: string) =>
    [...files.keys()].filter((path) => path === name || path.startsWith(`${name}/`));
  const put = (name: string, bytes: Uint8Array) =>
    void files.set(name, { bytes, changedAt: now() });
  return {
    pathOf: (name) => name,
    read: (name, from = 0) => files.get(name)?.bytes.slice(from),
    write: (name, text) => put(name, new TextEncoder().encode(text)),
    append(name, bytes, at) {
      const kept = files.get(name)?.bytes.subarray(0, at) ?? new Uint8Array();
      const whole = new Uint8Array(kept.length + bytes.length);
      whole.set(kept);
      whole.set(bytes, kept.length);
      put(name, whole);
    },
    stat(name) {
      const file = files.get(below(name)[0]);
      return file && { size: file.bytes.length, changedAt: file.changedAt };
    },
    list: (folder) => below(folder).map((path) => path.slice(folder.length + 1)),
    rename(from, to) {
      for (const path of below(from)) {
        files.set(to + path.slice(from.length), files.get(path));
        files.delete(path);
      }
    },
    remove: (name) => below(name).forEach((path) => files.delete(path)),
    async lock(name) {
      const [before, { promise, resolve }] = [locks.get(name), Promise.withResolvers<void>()];
      locks.set(name, promise);
      await before;
      return resolve;
    },
    markOnce: (key) => !marks.has(key) && Boolean(marks.add(key)),
  };
}
