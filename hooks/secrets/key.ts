import { readText, replaceFile } from "../files.ts";
import { statePath, withLock } from "../state/store.ts";

/** The user's random key for placeholders, made the first time that it is needed. */
export function userKey(): string {
  const path = statePath("secrets.key");
  const read = (): string | undefined => readText(path)?.trim() || undefined;
  // Under the lock, so that two first runs end up with one key.
  return read() ?? withLock(() => read() ?? createKey(path));
}

function createKey(path: string): string {
  const key = crypto.randomUUID();
  replaceFile(path, (temporary) => Deno.writeTextFileSync(temporary, `${key}\n`, { mode: 0o600 }));
  return key;
}
