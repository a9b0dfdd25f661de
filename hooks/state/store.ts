import { messageOf } from "../../lib/json.ts";
import { listFolder, readText, replaceFile, unlessMissing } from "../files.ts";
import { stateFolder } from "../folders.ts";
import { decodeRecord, encodeRecord, type Kind } from "./records.ts";

export const SUBFOLDERS = ["sessions", "accounts", "processes", "warnings"];
const FILES = ["budgets.json", "faults.jsonl", "faults.old.jsonl", "pruned", "lock"];

/** The state folder cannot be used at all. */
export class StateUnwritable extends Error {
  constructor(cause: unknown) {
    super(`Cannot write the state folder ${stateFolder()}: ${messageOf(cause)}`);
  }
}

export function statePath(relative: string): string {
  return `${stateFolder()}/${relative}`;
}

/** Runs a write, making the state folder first if it turns out not to be there. */
export function writing<T>(write: () => T): T {
  try {
    const done = unlessMissing(() => [write()]);
    if (done) return done[0];
    for (const name of SUBFOLDERS) {
      Deno.mkdirSync(statePath(name), { recursive: true, mode: 0o700 });
    }
    return write();
  } catch (error) {
    throw new StateUnwritable(error);
  }
}

/** Runs `work` as the only hookkit in the state folder. The system frees the lock if we die. */
export function withLock<T>(work: () => T): T {
  const lock = writing(() =>
    Deno.openSync(statePath("lock"), { create: true, write: true, mode: 0o600 })
  );
  try {
    lock.lockSync(true);
    return work();
  } finally {
    lock.close();
  }
}

/** The text of each file as it was read, so that an unchanged one is not written again. */
const lastRead = new Map<string, string | undefined>();

export function readRecord<T>(kind: Kind<T>, id = ""): T | "damaged" | undefined {
  const path = statePath(kind.path(id));
  const text = readText(path);
  lastRead.set(path, text);
  return text === undefined ? undefined : decodeRecord(kind, text) ?? "damaged";
}

export function writeRecord<T extends object>(kind: Kind<T>, id: string, record: T): void {
  const path = statePath(kind.path(id));
  const text = encodeRecord(record);
  if (lastRead.get(path) === text) return;
  writing(() => replaceFile(path, (temp) => Deno.writeTextFileSync(temp, text, { mode: 0o600 })));
  lastRead.set(path, text);
}

/** Removes what hookkit keeps, and the folder too unless it holds something else. */
export function purgeState(): void {
  for (const name of [...SUBFOLDERS, ...FILES]) {
    unlessMissing(() => Deno.removeSync(statePath(name), { recursive: true }));
  }
  if (listFolder(stateFolder()).length === 0) unlessMissing(() => Deno.removeSync(stateFolder()));
}
