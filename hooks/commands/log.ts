import { MAIN } from "../../lib/core/event.ts";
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
  if (switches.json) console.log(JSON.stringify(entries));
  else console.log(render(entries) || `hookkit has done nothing in the last ${since}.`);
  return 0;
}

type Entry = ReturnType<typeof readLog>[number];

const TO_USER = new Map<unknown, string>([
  ["notified", "told you"],
  ["asked", "paused and asked you"],
  ["answered", "took your answer"],
]);

function headingOf({ at, host, session, agent, event, did }: Entry): string {
  const who = agent === MAIN ? "the main agent" : `subagent ${String(agent).slice(0, 8)}`;
  const part = event === "dispatch" ? "a spawn by " : did === "cut" ? "a result of " : "";
  const what = TO_USER.get(did) ?? `${did} ${part}${who}`;
  return `${formatTime(at)}  ${host} ${String(session).slice(0, 8)}  ${what}`;
}

/** Fits 80 columns, and gives entries that are alike and follow each other as one. */
function render(entries: Entry[]): string {
  const groups: { heading: string; why: string; times: number }[] = [];
  for (const entry of entries) {
    const [heading, why, last] = [headingOf(entry), String(entry.why), groups.at(-1)];
    if (last?.heading === heading && last.why === why) last.times++;
    else groups.push({ heading, why, times: 1 });
  }
  return groups.flatMap(({ heading, why, times }) => {
    const text = times > 1 ? `${why} (${times} times)` : why;
    const wrapped = text.match(/\S.{0,76}(?=\s|$)|\S{1,77}/g) ?? [];
    return [heading, ...wrapped.map((line) => `  ${line}`)];
  }).map(printable).join("\n");
}
