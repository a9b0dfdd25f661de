import type { HostName } from "../../lib/core/features.ts";
import { printable } from "../../lib/printable.ts";
import type { Services } from "../engine/services.ts";
import { recentSessions, sessionsOfProcess } from "../engine/sessions.ts";
import { variable } from "../folders.ts";
import { HOST_NAMES, HOSTS } from "../hosts/mod.ts";
import { migrate } from "../store/migrate.ts";
import type { Session } from "../store/records.ts";
import { StateUnwritable } from "../store/store.ts";
import { systemServices } from "../system.ts";

/** The hosts whose agents this shell runs under. One agent can start another. */
function hostsOfShell(): HostName[] {
  return HOST_NAMES.filter((name) => {
    const marker = HOSTS[name].sessionVariable ?? HOSTS[name].shellVariable;
    return marker !== undefined && variable(marker) !== undefined;
  });
}

function sessionAbove({ store, ancestors }: Services, host: HostName): string[] {
  const { sessionVariable } = HOSTS[host];
  if (sessionVariable) return [variable(sessionVariable)!];
  return ancestors(String(Deno.pid)).flatMap((pid) => sessionsOfProcess(store, pid).slice(-1))
    .slice(0, 1);
}

/** The id that `--session` gives, or else that of the session whose agent runs this shell. */
export function chosenSession(services: Services, flag: string | undefined): string | undefined {
  const ids = flag ? [flag] : hostsOfShell().flatMap((host) => sessionAbove(services, host));
  if (ids.length < 2) return ids[0];
  // Of nested agents, the innermost was prompted last.
  return recentSessions(services.store).find(({ session }) => ids.includes(session))?.session ??
    ids[0];
}

export function warnIfUnseen({ id, project }: Session): void {
  if (project !== "") return;
  const session = printable(JSON.stringify(id));
  console.error(
    `hookkit: no hook has reported session ${session}: check the id, or hookkit doctor`,
  );
}

/** Runs a command's work on the state. If a sandbox forbids that, says what works instead. */
export async function withState<T>(
  instead: string,
  work: (services: Services) => T,
): Promise<Awaited<T>> {
  const services = systemServices();
  try {
    await migrate(services.store, Date.now());
    return await work(services);
  } catch (error) {
    if (!(error instanceof StateUnwritable || (error as Error).cause instanceof StateUnwritable)) {
      throw error;
    }
    const advice = hostsOfShell().length > 0
      ? `The agent's sandbox may be keeping this shell out. ${instead}`
      : "Make it writable, or set HOOKKIT_STATE_DIR for the agent and for this shell.";
    throw new Error(`${(error as Error).message}\n${advice}`);
  }
}
