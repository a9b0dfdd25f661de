import { printable } from "../../lib/printable.ts";
import { formatTime, parseDuration } from "../../lib/quantity.ts";
import { parseValue, readArguments } from "../cli/arguments.ts";
import { readLog } from "../store/log.ts";
import { systemServices } from "../system.ts";

export const help =
  `Says what hookkit did, and why. It never holds the text of a prompt or a result.

Usage: hookkit log [--since DURATION] [--json]

  --since  How far back to go. Default: 1d
  --json   Print a list of { at, host, session, agent, event, did, why }

Example:
  hookkit log --since 2h`;

export function run(args: string[]): number {
  const { values, switches } = readArguments(args, { values: ["since"], switches: ["json"] });
  const { since = "1d" } = values;
  const entries = readLog(
    systemServices().store,
    "log",
    Date.now() - parseValue("--since", since, parseDuration)!,
  );
  const lines = entries.flatMap(({ at, host, session, agent, event, did, why }) => {
    const who = agent === "lead" ? "the main agent" : `subagent ${String(agent).slice(0, 8)}`;
    const what = did === "notified"
      ? "told you"
      : did === "asked"
      ? "paused and asked you"
      : `${did} ${
        event === "dispatch" ? "a spawn by " : did === "cut" ? "a result of " : ""
      }${who}`;
    const wrapped = String(why).match(/\S.{0,76}(?=\s|$)|\S{1,77}/g) ?? [];
    return [
      `${formatTime(at)}  ${host} ${String(session).slice(0, 8)}  ${what}`,
      ...wrapped.map((line) => `  ${line}`),
    ];
  });
  if (switches.json) console.log(JSON.stringify(entries));
  else {console.log(
      lines.map(printable).join("\n") || `hookkit has done nothing in the last ${since}.`,
    );}
  return 0;
}
