import { variable } from "../folders.ts";
import { HOST_NAMES, HOSTS } from "../hosts/mod.ts";
import type { Session } from "../state/records.ts";
import { findSession, newSession } from "../state/sessions.ts";
import { StateUnwritable, withLock } from "../state/store.ts";

function hostOfShell(): typeof HOST_NAMES[number] | undefined {
  return HOST_NAMES.find((name) => variable(HOSTS[name]?.sessionVariable ?? "HOOKKIT_NONE"));
}

/** The session that `--session` names, or else the one whose agent runs this shell. */
export function chosenSession(flag: string | undefined): Session | undefined {
  const host = hostOfShell();
  const id = flag ?? (host && variable(HOSTS[host]!.sessionVariable!));
  return id ? findSession(id) ?? newSession(id, host) : undefined;
}

/** Runs a command's work under the lock. If a sandbox forbids that, says what works instead. */
export async function withState<T>(instead: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await withLock(work);
  } catch (error) {
    if (!(error instanceof StateUnwritable)) throw error;
    const advice = hostOfShell()
      ? `The agent's sandbox may be keeping this shell out. ${instead}`
      : "Make it writable, or set HOOKKIT_STATE_DIR for the agent and for this shell.";
    throw new Error(`${error.message}\n${advice}`);
  }
}
