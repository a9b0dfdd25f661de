import { hashText } from "../../lib/hash.ts";
import { messageOf } from "../../lib/json.ts";
import { parentOf } from "../../lib/paths.ts";
import { listFolder, replaceFile, unlessMissing, writeAll } from "../files.ts";
import { variable } from "../folders.ts";
import { LockTimeout, StateUnwritable, type Store } from "./store.ts";

export const LOCK_DEADLINE_MS = 30_000;
const PRIVATE = { create: true, write: true, mode: 0o600 };

/** The store in a folder that only its owner can read, and that is made at the first write. */
export function fileStore(folder: string, lockDeadlineMs = LOCK_DEADLINE_MS): Store {
  const pathOf = (name: string): string => `${folder}/${name}`;

  function inFolder<T>(operation: () => T): T {
    try {
      return operation();
    } catch (error) {
      throw new StateUnwritable(`Cannot write the state folder ${folder}: ${messageOf(error)}`);
    }
  }

  function writing<T>(name: string, write: (path: string) => T): T {
    const path = pathOf(name);
    return inFolder(() => {
      const done = unlessMissing(() => [write(path)]);
      if (done) return done[0];
      Deno.mkdirSync(parentOf(path), { recursive: true, mode: 0o700 });
      return write(path);
    });
  }

  return {
    pathOf,
    read(name, from = 0) {
      return unlessMissing(() =>
        from ? readFrom(pathOf(name), from) : Deno.readFileSync(pathOf(name))
      );
    },
    write(name, text) {
      writing(
        name,
        (path) => replaceFile(path, (temp) => Deno.writeTextFileSync(temp, text, PRIVATE)),
      );
    },
    append: (name, bytes, at) => writing(name, (path) => appendTo(path, bytes, at)),
    stat(name) {
      const file = inFolder(() => unlessMissing(() => Deno.statSync(pathOf(name))));
      return file && { size: file.size, changedAt: file.mtime?.getTime() ?? 0 };
    },
    list: (name) => listFolder(pathOf(name)).map((entry) => entry.name),
    rename(from, to) {
      if (this.stat(from)) writing(to, (path) => Deno.renameSync(pathOf(from), path));
    },
    remove: (name) => unlessMissing(() => Deno.removeSync(pathOf(name), { recursive: true })),
    async lock(name) {
      const file = writing(name, (path) => Deno.openSync(path, PRIVATE));
      return await lock(file, pathOf(name), lockDeadlineMs);
    },
    markOnce(key) {
      const name = `hookkit-${hashText(key).toString(36)}`;
      // What is to be told may be that the state folder cannot be written.
      const temporary = variable("TMPDIR") ?? variable("TEMP") ?? "/tmp";
      return mark(pathOf("warnings"), name) ?? mark(temporary, name) ?? true;
    },
  };
}

function readFrom(path: string, from: number): Uint8Array {
  const file = Deno.openSync(path);
  try {
    const bytes = new Uint8Array(Math.max(0, file.statSync().size - from));
    file.seekSync(from, Deno.SeekMode.Start);
    for (let done = 0; done < bytes.length;) {
      done += file.readSync(bytes.subarray(done)) ?? Infinity;
    }
    return bytes;
  } finally {
    file.close();
  }
}

function appendTo(path: string, bytes: Uint8Array, at: number | undefined): void {
  const file = Deno.openSync(path, { ...PRIVATE, append: at === undefined });
  try {
    if (at !== undefined) {
      file.truncateSync(at);
      file.seekSync(at, Deno.SeekMode.Start);
    }
    writeAll(file, bytes);
  } finally {
    file.close();
  }
}

/** The system frees the lock if we die. */
async function lock(file: Deno.FsFile, path: string, deadlineMs: number): Promise<() => void> {
  const free = (): void => file.close();
  // A timer costs current Deno more than a whole hook call's work. The fallback has no such try.
  if (file.tryLockSync?.(true)) return free;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const deadline = new Promise((resolve) => timer = setTimeout(resolve, deadlineMs));
  const locked = file.lock(true).then(() => true);
  if (await Promise.race([locked, deadline]).finally(() => clearTimeout(timer))) return free;
  locked.finally(free);
  throw new LockTimeout(`Another hookkit has held ${path} for over ${deadlineMs / 1000} s`);
}

/** Tells whether the mark is new, or gives `undefined` where none can be made. */
function mark(folder: string, name: string): boolean | undefined {
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    Deno.openSync(`${folder}/${name}`, { ...PRIVATE, createNew: true }).close();
    return true;
  } catch (error) {
    const isMarked = error instanceof Deno.errors.AlreadyExists && String(error).includes(name);
    return isMarked ? false : undefined;
  }
}
