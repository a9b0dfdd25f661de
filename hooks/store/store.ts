/** hookkit's own files, by their names in the state folder. */
export interface Store {
  /** A file's bytes from `from` on, if it is there. */
  read(name: string, from?: number): Uint8Array | undefined;
  /** Replaces a file, whole or not at all. */
  write(name: string, text: string): void;
  /** Writes at an offset, or at the end, and drops what follows. */
  append(name: string, bytes: Uint8Array, at?: number): void;
  stat(name: string): { size: number; changedAt: number } | undefined;
  list(folder: string): string[];
  /** Moves or removes a file or folder, if it is there. */
  rename(from: string, to: string): void;
  remove(name: string): void;
  /** Waits until nobody else has this lock, and gives what frees it. */
  lock(name: string): Promise<() => void>;
  /** Is true once for each key. Where no mark can be left, it is always true. */
  markOnce(key: string): boolean;
  /** What to call a file in a message. */
  pathOf(name: string): string;
}

/** The state folder cannot be used at all. */
export class StateUnwritable extends Error {}

/** Another process has held a lock past the deadline. */
export class LockTimeout extends Error {}

export async function withLock<T>(store: Store, name: string, work: () => T): Promise<Awaited<T>> {
  const free = await store.lock(name);
  try {
    return await work();
  } finally {
    free();
  }
}

export function readText(store: Store, name: string): string | undefined {
  const bytes = store.read(name);
  return bytes && new TextDecoder().decode(bytes);
}
