// A host runs the hooks of every config that it has loaded, and several may call hookkit. Only the
// host knows which those are, so a config stands down for another only while that one is calling.
import { hashText } from "../../lib/hash.ts";
import { asText } from "../../lib/json.ts";
import { lastChangeOf, listFolder, unlessMissing } from "../files.ts";
import { stateFolder } from "../folders.ts";
import type { Message } from "../hosts/host.ts";
import { IS_WINDOWS } from "./shells.ts";

/** The folder in the state with an empty file for each session and config, touched at each call. */
export const CALLERS = "callers";

/** Who stands down for whom. The user's shell lines, and any written by hand, name no scope. */
export const PRECEDENCE = ["user", "unnamed", "plugin", "project", "team"];

/** How far apart two configs' calls for one event may be. */
const SAME_EVENT_MS = 10_000;
const KEEP_MS = 24 * 3_600_000;

/** Tells whether the config of this scope acts on a call, or leaves it to another. */
export function actsOn({ host, payload, env, pid }: Message, scope = "unnamed"): boolean {
  const session = asText(payload.session_id);
  if (!session || env.HOOKKIT_OFF === "1") return true;
  // The other hosts load every config, and in a POSIX shell a project's line looks for the user's.
  if (host !== "claude" && !IS_WINDOWS) return true;

  // A resumed session may load other configs. On Windows our parent is a shell for this one call.
  const client = (host === "claude" && env.CLAUDE_PID) || (IS_WINDOWS ? "" : pid);
  const folder = `${stateFolder()}/${CALLERS}`;
  const fileOf = (name: string): string =>
    `${folder}/${hashText(`${session} ${client}`).toString(36)}.${name}`;
  try {
    const previous = lastChangeOf(fileOf(scope));
    if (previous === undefined) {
      Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (payload.hook_event_name === "SessionStart") removeOld(folder);
      // At a session's first event none knows of the others yet, so the quickest takes it.
      if (isFirstToCreate(fileOf(scope))) return isFirstToCreate(fileOf("first"));
    }
    Deno.utimeSync(fileOf(scope), new Date(), new Date());
    const since = (previous ?? Date.now()) - SAME_EVENT_MS;
    return PRECEDENCE.slice(0, PRECEDENCE.indexOf(scope))
      .every((other) => (lastChangeOf(fileOf(other)) ?? 0) < since);
  } catch {
    // Twice is better than never, and the engine tells the user that its state cannot be kept.
    return true;
  }
}

function isFirstToCreate(path: string): boolean {
  try {
    Deno.writeTextFileSync(path, "", { createNew: true, mode: 0o600 });
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
}

/** A session's files go together, once none of them has been touched for a day. */
function removeOld(folder: string): void {
  const paths = listFolder(folder).map(({ name }) => `${folder}/${name}`);
  const sessionOf = (path: string): string => path.replace(/\.\w+$/, "");
  const isRecent = (path: string): boolean => Date.now() - (lastChangeOf(path) ?? 0) < KEEP_MS;
  const live = new Set(paths.filter(isRecent).map(sessionOf));
  for (const path of paths) {
    if (!live.has(sessionOf(path))) unlessMissing(() => Deno.removeSync(path));
  }
}
