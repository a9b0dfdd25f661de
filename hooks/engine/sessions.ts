// Which run a session belongs to, and where it runs.

import type { HostName } from "../../lib/core/features.ts";
import { realFolder, unlessMissing } from "../files.ts";
import type { Call, Message } from "../hosts/host.ts";
import {
  LINK,
  PROCESS,
  readIfValid,
  RECENT,
  type Recent,
  RUN,
  type Run,
  type Session,
  writeRecord,
} from "../store/records.ts";
import { runIdOf, sessionIn } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { foldersOf } from "../worktrees.ts";
import type { Services } from "./services.ts";

/** The session that a process leaves is followed by its successor within this time. */
const CLEARS_WITHIN_MS = 10_000;
const RECENT_KEPT = 200;

/** The sessions that a host process has open. */
export function sessionsOfProcess(store: Store, pid: string): string[] {
  return readIfValid(store, PROCESS, pid)?.open ?? [];
}

/** The run of a call, and whether its session is a fork. It notes which process has the session. */
export function findRun(
  services: Services,
  message: Message,
  call: Call,
): { id: string; isFork: boolean } {
  const { store, clock } = services;
  const { session, pid, events: [event] } = call;
  let id = runIdOf(store, session);
  const isKnown = store.stat(RUN.name(id)) !== undefined;
  const origin = event?.kind === "session-start" ? event.origin : undefined;
  if (isKnown && !origin && !call.leaves && event?.kind !== "prompt") return { id, isFork: false };

  const { open = [], left } = readIfValid(store, PROCESS, pid) ?? {};
  const others = open.filter((other) => other !== session);
  // Where one process serves several terminals in a folder, a guess could join another's run.
  const hasJustLeft = left && clock.now() - left.at < CLEARS_WITHIN_MS;
  const candidates = origin === "clear" && others.length > 1
    ? others.filter((other) => projectOf(store, other) === realFolder(call.project ?? "."))
    : others;
  const previous = hasJustLeft ? left.session : candidates.length === 1 ? candidates[0] : undefined;
  const joined = isKnown
    ? undefined
    : origin === "clear"
    ? previous
    : parentSession(services, message, pid);
  if (joined) writeRecord(store, LINK, session, { run: id = runIdOf(store, joined) });

  const kept = call.sharesProcess
    ? others.filter((other) => other !== joined).slice(-RECENT_KEPT)
    : [];
  if (call.leaves) {
    writeRecord(store, PROCESS, pid, { open: kept, left: { session, at: clock.now() } });
  } else if (open.at(-1) !== session) {
    writeRecord(store, PROCESS, pid, { open: [...kept, session] });
  }

  // An older host announces the source of a fork, then prompts the copy before writing it.
  const isUnannounced = !isKnown && event?.kind === "prompt" && previous !== undefined &&
    unlessMissing(() => Deno.statSync(call.transcript ?? ".")) === undefined;
  return { id, isFork: origin === "fork" || isUnannounced };
}

function projectOf(store: Store, session: string): string | undefined {
  const run = readIfValid(store, RUN, runIdOf(store, session));
  return run && sessionIn(run, session).project;
}

/** The session whose agent started this process, if it has handed down its `HOOKKIT_BUDGET`. */
function parentSession(
  { store, ancestors }: Services,
  { env }: Message,
  pid: string,
): string | undefined {
  if (!env.HOOKKIT_BUDGET) return undefined;
  const [parent] = ancestors(pid).flatMap((above) => sessionsOfProcess(store, above).slice(-1));
  const run = parent && readIfValid(store, RUN, runIdOf(store, parent));
  return run && sessionIn(run, parent).runBudget === env.HOOKKIT_BUDGET ? parent : undefined;
}

/** The session of a call, brought up to date with what the call tells of it. */
export function enterSession(run: Run, { host, env }: Message, call: Call): Session {
  const session = sessionIn(run, call.session);
  Object.assign(session, { host, runBudget: env.HOOKKIT_BUDGET || undefined });
  session.transcript = call.transcript ?? session.transcript;
  run.commands = [...new Set([...run.commands, ...env.HOOKKIT_RUN?.split(" ") ?? []])].filter(
    Boolean,
  );

  // The agent may move to a subfolder or a worktree, and stays under the same rules.
  if (call.project && (session.project === "" || call.events[0]?.kind === "session-start")) {
    session.project = realFolder(call.project);
    run.folders = [...new Set([...run.folders, ...foldersOf(session.project)])];
  }
  return session;
}

/** The latest session of each host in each folder, the newest first. */
export function recentSessions(store: Store): Recent[] {
  return readIfValid(store, RECENT)?.recent ?? [];
}

export function noteRecent(store: Store, latest: Recent): void {
  const others = recentSessions(store)
    .filter(({ host, project }) => host !== latest.host || project !== latest.project);
  writeRecord(store, RECENT, "", { recent: [latest, ...others].slice(0, RECENT_KEPT) });
}

export function lastSeen(store: Store, host: HostName): Recent | undefined {
  return recentSessions(store).find((recent) => recent.host === host);
}
