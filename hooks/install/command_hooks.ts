// What the hosts share whose settings hold `hooks: { Event: [{ matcher, hooks: [{ command }] }] }`.
import type { HostName } from "../../lib/core/features.ts";
import { asList, asObject, asText, type JsonObject } from "../../lib/json.ts";
import { broken, type Finding } from "./findings.ts";
import type { Entry } from "./installer.ts";
import { LIST_END } from "./json_text.ts";

/** An event that hookkit hooks. Without a matcher it hooks every occurrence. */
export interface HookedEvent {
  name: string;
  matcher?: string;
}

/** Makes any text one word of a POSIX shell. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** A shell test that passes when a file, given as a shell word, holds a call of ours. */
export function installedIn(host: HostName, file: string): string {
  return `grep -qs ' hook --host ${host}[" ]' ${file}`;
}

/** For a host that runs its hooks in another shell on Windows. */
export function needsPosixShell(title: string): Finding[] {
  if (Deno.build.os !== "windows") return [];
  return [broken(`The hooks need a POSIX shell, which ${title} does not use here`, "Use WSL")];
}

/** The program that a hook's command calls, if that is some copy of hookkit and nothing more. */
export function calledProgram(host: HostName, command: string): string | undefined {
  const word = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`;
  const lead = String.raw`(?:.* \|\| )?(?:exec|HOOKKIT_\w+=\S+) `;
  const call = `^(?:${lead})?(${word}) hook --host ${host}(?: \\|\\| true)?$`;
  const program = new RegExp(call, "s").exec(command)?.[1]
    .replace(/'([^']*)'|"([^"]*)"|\\(.)/gs, "$1$2$3");
  return program !== undefined && isNamedHookkit(program) ? program : undefined;
}

/** The file name is how an entry is known as ours, wherever the file has moved since. */
export function isNamedHookkit(path: string): boolean {
  return /(^|[\\/])hookkit[^\\/]*$/i.test(path);
}

/** One group for each event, holding the one handler that `handlerFor` gives. */
export function hookEntries<E extends HookedEvent>(
  events: E[],
  handlerFor: (event: E) => JsonObject & { command: string },
): Entry[] {
  return events.map((event) => ({
    path: ["hooks", event.name, LIST_END],
    value: { matcher: event.matcher, hooks: [{ type: "command", ...handlerFor(event) }] },
  }));
}

/** hookkit's groups, and its handlers in groups that it shares with other hooks. */
export function ownHooks(host: HostName, settings: JsonObject): Entry[] {
  return Object.entries(asObject(settings.hooks)).flatMap(([event, groups]) =>
    asList(groups).flatMap((group, index) => {
      const path = ["hooks", event, index];
      const handlers = asList(asObject(group).hooks);
      const own = handlers
        .map((value, position) => ({ path: [...path, "hooks", position], value }))
        .filter((entry) => commandsOf(entry).some((command) => calledProgram(host, command)));
      return own.length > 0 && own.length === handlers.length ? [{ path, value: group }] : own;
    })
  );
}

/** The shell commands in an entry, be it a group or a single handler. */
export function commandsOf({ value }: Entry): string[] {
  return [value, ...asList(asObject(value).hooks)]
    .flatMap((handler) => asText(asObject(handler).command) ?? []);
}
