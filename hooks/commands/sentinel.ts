import { printable } from "../../lib/printable.ts";
import { formatTime, parseDuration } from "../../lib/quantity.ts";
import {
  clearSentinel,
  liveSentinels,
  type Sentinels,
  setSentinel,
} from "../../lib/sentinels/sentinel.ts";
import { parseValue, readArguments, runAction, UsageError } from "../cli/arguments.ts";
import { chosenSession, warnIfUnseen, withState } from "../cli/session.ts";
import { table } from "../cli/table.ts";
import { bringUpToDate } from "../engine/count.ts";
import type { Services } from "../engine/services.ts";
import type { Session } from "../store/records.ts";
import { listRuns, runIdOf, sessionIn } from "../store/runs.ts";

export const help = `Reminds an agent, once, if it stops while a step is still owed.

Usage: hookkit sentinel set NAME --remind TEXT [--stale-after DURATION] [--session ID]
       hookkit sentinel clear NAME [--session ID]
       hookkit sentinel list [--session ID]

A sentinel belongs to one session: the agent's own when it runs the command, else --session.

Example:
  hookkit sentinel set write-back --remind "Record what you learned in docs/knowledge/."`;

const INSTEAD = 'Rules under "sentinels" in .hookkit.jsonc set and clear one without the shell.';

export function run(args: string[]): Promise<number> {
  return withState(INSTEAD, (services) => runAction(args, { set, clear, list }, services));
}

function sentinelsOf({ states }: Session): Sentinels {
  return states.sentinels as Sentinels ?? { set: [] };
}

function change(
  services: Services,
  flag: string | undefined,
  edit: (sentinels: Sentinels) => Sentinels,
): Promise<void> {
  const id = chosenSession(services, flag);
  if (id === undefined) {
    throw new UsageError("no session is known: run this in an agent's shell, or pass --session ID");
  }
  return bringUpToDate(services, runIdOf(services.store, id), false, ({ run }) => {
    const session = sessionIn(run, id);
    session.states.sentinels = edit(sentinelsOf(session));
    warnIfUnseen(session);
  });
}

function nameIn([name]: string[]): string {
  if (!name) throw new UsageError("the sentinel needs a NAME");
  return name;
}

async function set(args: string[], services: Services): Promise<number> {
  const { words, values } = readArguments(args, {
    words: 1,
    values: ["remind", "stale-after", "session"],
  });
  const [name, { remind }] = [nameIn(words), values];
  if (remind === undefined) throw new UsageError("--remind TEXT is required");
  const staleAfter = parseValue("--stale-after", values["stale-after"], parseDuration);
  const reminder = { remind, staleAfter };
  await change(
    services,
    values.session,
    (sentinels) => setSentinel(sentinels, name, reminder, Date.now()),
  );
  console.log(`Set sentinel ${printable(name)}.`);
  return 0;
}

async function clear(args: string[], services: Services): Promise<number> {
  const { words, values } = readArguments(args, { words: 1, values: ["session"] });
  const name = nameIn(words);
  let wasSet = false;
  await change(services, values.session, (sentinels) => {
    wasSet = sentinels.set.some((sentinel) => sentinel.name === name);
    return clearSentinel(sentinels, name);
  });
  console.log(`Sentinel ${printable(name)} ${wasSet ? "is cleared" : "was not set"}.`);
  return 0;
}

function list(args: string[], services: Services): number {
  const chosen = chosenSession(
    services,
    readArguments(args, { values: ["session"] }).values.session,
  );
  const sessions = [...listRuns(services.store)].flatMap((run) => run.sessions);
  const rows = sessions.filter(({ id }) => id === (chosen ?? id)).flatMap((session) =>
    liveSentinels(sentinelsOf(session), Date.now())
      .map(({ name, setAt, remind }) => [name, session.id, formatTime(setAt), remind])
  );
  const heading = ["Name", "Session", "Set", "Reminder"];
  console.log(rows.length > 0 ? table([heading, ...rows], 4) : "No sentinel is set.");
  return 0;
}
