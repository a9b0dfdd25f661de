import type { HostName } from "../../lib/features.ts";
import { printable } from "../../lib/printable.ts";
import { variable } from "../folders.ts";
import { HOST_NAMES, HOSTS } from "../hosts/mod.ts";
import { ancestors } from "../processes.ts";
import type { Session } from "../state/records.ts";
import { findSession, newSession, sessionOfProcess } from "../state/sessions.ts";
import { StateUnwritable, withLock } from "../state/store.ts";

/** The hosts whose agents this shell runs under. One agent can start another. */
function hostsOfShell(): HostName[] {
  return HOST_NAMES.filter((name) => {
    const marker = HOSTS[name].sessionVariable ?? HOSTS[name].shellVariable;
    return marker !== undefined && variable(marker) !== undefined;
  });
}

function sessionsAbove(host: HostName): Session[] {
  const { sessionVariable } = HOSTS[host];
  const id = sessionVariable && variable(sessionVariable);
  if (id) return [findSession(id) ?? newSession(id, host)];
  return ancestors().flatMap((pid) => sessionOfProcess(host, pid) ?? []).slice(0, 1);
}

/** The session that `--session` names, or else the one whose agent runs this shell. */
export function chosenSession(flag: string | undefined): Session | undefined {
  const hosts = hostsOfShell();
  if (flag) return findSession(flag) ?? newSession(flag, hosts[0]);
  // Of nested agents, the innermost was prompted last.
  return hosts.flatMap(sessionsAbove).sort((a, b) => (b.seen?.at ?? 0) - (a.seen?.at ?? 0))[0];
}

export function warnIfUnseen({ id, seen }: Session): void {
  if (seen) return;
  const session = printable(JSON.stringify(id));
  console.error(
    `hookkit: no hook has reported session ${session}: check the id, or hookkit doctor`,
  );
}

/** Runs a command's work under the lock. If a sandbox forbids that, says what works instead. */
export function withState<T>(instead: string, work: () => T): T {
  try {
    return withLock(work);
  } catch (error) {
    if (!(error instanceof StateUnwritable)) throw error;
    const advice = hostsOfShell().length > 0
      ? `The agent's sandbox may be keeping this shell out. ${instead}`
      : "Make it writable, or set HOOKKIT_STATE_DIR for the agent and for this shell.";
    throw new Error(`${error.message}\n${advice}`);
  }
}
