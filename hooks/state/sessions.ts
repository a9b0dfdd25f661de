import type { HostName } from "../../lib/features.ts";
import { parentOf, resolvePath } from "../../lib/paths.ts";
import { listFolder, readText, realFolder, unlessMissing } from "../files.ts";
import type { Call } from "../hosts/host.ts";
import { logFault } from "./faults.ts";
import { decodeRecord, keyOf, PROCESS, SESSION, type Session } from "./records.ts";
import { readRecord, statePath, writeRecord } from "./store.ts";

export function findSession(id: string): Session | undefined {
  const session = readRecord(SESSION, id);
  if (session !== "damaged") return session;
  logFault(`${statePath(SESSION.path(id))} was damaged, and its sentinels are lost`);
}

/** A session that no hook has reported on yet. */
export function newSession(id: string, host: HostName = "claude"): Session {
  return { id, host, account: keyOf(id), project: "", folders: [], sentinels: { set: [] } };
}

export function saveSession(session: Session): void {
  writeRecord(SESSION, session.id, session);
}

/** Every session, the latest to be prompted first. */
export function listSessions(): Session[] {
  return listFolder(statePath("sessions"))
    .filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) =>
      decodeRecord(SESSION, readText(statePath(`sessions/${name}`)) ?? "") ?? []
    )
    .sort((a, b) => (b.seen?.at ?? 0) - (a.seen?.at ?? 0));
}

/** What the newest session of a host showed: the version that ran, and by which route. */
export function lastSeen(host: HostName): Session["seen"] {
  return listSessions().find((session) => session.host === host)?.seen;
}

/** The session of a hook call, brought up to date with what the call tells of it. */
export function sessionOf(call: Call, host: HostName, now: number): Session {
  const known = findSession(call.session);
  const session = { ...known ?? newSession(call.session), host };
  const start = call.events.find((event) => event.kind === "session-start");
  if (start || !known) linkToPrevious(session, call, start?.origin, now);
  if (start || !known || call.events.some(({ kind }) => kind === "prompt")) {
    const process = `${host}-${pidOf(call)}`;
    // Once read, it is written only if it changes.
    readRecord(PROCESS, process);
    writeRecord(PROCESS, process, { session: session.id });
  }
  session.transcript = call.transcript ?? session.transcript;
  session.attended = call.attended ?? session.attended;

  // The agent may move to a subfolder or a worktree, and stays under the same rules.
  if (start || session.project === "") settleIn(session, call.project);
  return session;
}

function settleIn(session: Session, project: string): void {
  session.project = realFolder(project);
  const folders = [...session.folders, session.project, ...inMainCheckout(session.project)];
  session.folders = [...new Set(folders)];
}

function pidOf(call: Call): string {
  return call.process ?? String(Deno.ppid);
}

/** The session that a process of a host last ran. */
export function sessionOfProcess(host: HostName, pid: string): Session | undefined {
  const record = readRecord(PROCESS, `${host}-${pid}`);
  return typeof record === "object" ? findSession(record.session) : undefined;
}

/** /clear and a fork each give a new id in the same process. */
function linkToPrevious(
  session: Session,
  call: Call,
  origin: string | undefined,
  now: number,
): void {
  const previous = sessionOfProcess(session.host, pidOf(call));
  if (origin === "clear" && previous) {
    session.account = previous.account;
    session.folders = previous.folders;
  }
  // An older host announces the source of a fork, then prompts the copy before writing it.
  const unannounced = origin === undefined && previous !== undefined &&
    call.events.some(({ kind }) => kind === "prompt") &&
    unlessMissing(() => Deno.statSync(call.transcript ?? ".")) === undefined;
  if (origin === "fork" || unannounced) session.forkedAt ??= now;
}

/** The same folder in the repository's own checkout, if it lies in a git worktree. */
function inMainCheckout(folder: string, top = folder): string[] {
  const git = unlessMissing(() => Deno.statSync(`${top}/.git`));
  if (git === undefined) return parentOf(top) === top ? [] : inMainCheckout(folder, parentOf(top));
  const link = git.isFile && /^gitdir: (.+)[\\/]worktrees[\\/]/.exec(readText(`${top}/.git`) ?? "");
  return link ? [realFolder(parentOf(resolvePath(top, link[1]))) + folder.slice(top.length)] : [];
}
