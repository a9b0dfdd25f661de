import { SHARED_LOCK } from "../store/prune.ts";
import { readText, type Store, withLock } from "../store/store.ts";

const KEY_FILE = "secrets.key";

/** The user's random key for placeholders, made the first time that it is needed. */
export async function userKey(store: Store): Promise<string> {
  const read = (): string | undefined => readText(store, KEY_FILE)?.trim() || undefined;
  const create = (): string => {
    const key = crypto.randomUUID();
    store.write(KEY_FILE, `${key}\n`);
    return key;
  };
  // Under the lock, so that two first runs end up with one key.
  return read() ?? await withLock(store, SHARED_LOCK, () => read() ?? create());
}
