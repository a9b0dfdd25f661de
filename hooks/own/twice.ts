// Claude Code calls a hook twice if both the team's config and a person's own have it. Either may
// be left unloaded, so neither stands down for good: the first to see an event takes it.
import { hashText } from "../../lib/hash.ts";
import { readText as readFile } from "../files.ts";
import type { Message } from "../hosts/host.ts";
import { logFault } from "../store/log.ts";
import { keyOf, parseRecord } from "../store/records.ts";
import { readText, type Store, withLock } from "../store/store.ts";
import { prune } from "./memory.ts";

/** More events than a session has under way. */
const MAX_EVENTS = 200;

/** Tells whether the other config's call answers this event. */
export async function isTaken(
  name: string,
  { host, payload, env }: Message,
  store: Store,
  isTeams: boolean,
): Promise<boolean> {
  if (host !== "claude" || !env.CLAUDE_PROJECT_DIR) return false;
  try {
    const teamConfig = readFile(`${env.CLAUDE_PROJECT_DIR}/.claude/settings.json`);
    if (!teamConfig?.includes(` --name ${name} --host claude --scope team`)) return false;
    const file = `sessions/${keyOf(String(payload.session_id))}.taken`;
    // A resumed session may load other configs.
    const event = `#${hashText(`${env.CLAUDE_PID} ${JSON.stringify(payload)}`)}`;
    return await withLock(store, "taken", () => {
      const takers = parseRecord(readText(store, file) ?? "");
      if (event in takers) return takers[event] !== isTeams;
      const latest = [...Object.entries(takers), [event, isTeams]].slice(-MAX_EVENTS);
      store.write(file, JSON.stringify(Object.fromEntries(latest)));
      prune(store);
      return false;
    });
  } catch (error) {
    // Twice is better than never.
    logFault(store, Date.now(), "Cannot tell whether another config has answered", error);
    return false;
  }
}
