import { SHARED_LOCK } from "../store/prune.ts";
import { readText, type Store, withLock } from "../store/store.ts";

const KEY_FILE = "secrets.key";

/** A shell test that spares a hook's start while there is no key, and so no placeholder. */
export const NEVER_MASKED = '[ -z "$LOCALAPPDATA" -a ! -e ' +
  `"\${HOOKKIT_STATE_DIR:-\${XDG_STATE_HOME:-$HOME/.local/state}}/hookkit/${KEY_FILE}" ]`;

export function hasKey(store: Store): boolean {
  return readText(store, KEY_FILE) !== undefined;
}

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
