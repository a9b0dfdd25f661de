// What the hosts share whose settings hold `hooks: { Event: [{ matcher, hooks: [{ command }] }] }`.
import type { HostName } from "../../lib/core/features.ts";
import { asList, asObject, asText, type JsonObject } from "../../lib/json.ts";
import type { HandlerName } from "../../lib/own/types.ts";
import type { Entry, Installer, OwnHook, Target } from "./installer.ts";
import { LIST_END } from "./json_text.ts";
import { findOnPath } from "./programs.ts";
import { type Handler, IS_WINDOWS, programOf, type Shell } from "./shells.ts";

/** An event that hookkit hooks. Without a matcher it hooks every occurrence. */
export interface HookedEvent {
  name: string;
  matcher?: string;
}

/** The arguments of a hook call. The scope tells one config's calls from another's. */
export function hookArguments(host: HostName, scope?: string): string[] {
  return ["hook", "--host", host, ...scope ? ["--scope", scope] : []];
}

/** The name comes first: hookkit's configs search for ` hook --host `, and stand down for it. */
export function ownArguments(host: HostName, { name }: OwnHook): string[] {
  return ["hook", "--name", name, "--host", host];
}

/** What an installer for a hook of the user's own does differently on every host. */
export function ownInstaller(
  base: Installer,
  own: OwnHook,
  events: Record<HandlerName, string[]>,
  handlerFor: (target: Target, args: string[]) => JsonObject & Handler,
): Installer {
  const hooked = [...new Set(own.handlers.flatMap((handler) => events[handler]))];
  return {
    ...base,
    own,
    wantedEntries: (target) =>
      hookEntries(
        hooked.map((name) => ({ name })),
        () => handlerFor(target, ownArguments(base.host, own)),
      ),
    ownEntries: (settings) => ownHooks(base.host, settings, own),
    plugin: undefined,
    marketplaceFile: undefined,
  };
}

/** A shell test that passes when a file, given as a shell word, holds a call of ours. */
export function installedIn(host: HostName, file: string): string {
  return `grep -qs ' hook --host ${host}[" ]' ${file}`;
}

/** The shell of a host that uses the system's own, and the command that gives it a line. */
export function systemShell(): { kind: Shell; command: string[] } {
  if (!IS_WINDOWS) return { kind: "posix", command: ["/bin/sh", "-c"] };
  const program = findOnPath("pwsh.exe") ?? "powershell.exe";
  return { kind: "powershell", command: [program, "-NoProfile", "-NonInteractive", "-Command"] };
}

/** The program that a hook calls, if that is some copy of hookkit, or of `own`, and nothing more. */
export function calledProgram(host: HostName, handler: Handler, own?: OwnHook): string | undefined {
  if (own) return programOf(handler, ownArguments(host, own).join(" "));
  const program = programOf(handler, `${hookArguments(host).join(" ")}(?: --scope \\w+)?`);
  return program !== undefined && isNamedHookkit(program) ? program : undefined;
}

/** The file name is how an entry is known as ours, wherever the file has moved since. */
export function isNamedHookkit(path: string): boolean {
  return /(^|[\\/])hookkit[^\\/]*$/i.test(path);
}

/** One group for each event, holding the one handler that `handlerFor` gives. */
export function hookEntries<E extends HookedEvent>(
  events: E[],
  handlerFor: (event: E) => JsonObject & Handler,
): Entry[] {
  return events.map((event) => ({
    path: ["hooks", event.name, LIST_END],
    value: { matcher: event.matcher, hooks: [{ type: "command", ...handlerFor(event) }] },
  }));
}

/** hookkit's groups, and its handlers in groups that it shares with other hooks. */
export function ownHooks(host: HostName, settings: JsonObject, hook?: OwnHook): Entry[] {
  return Object.entries(asObject(settings.hooks)).flatMap(([event, groups]) =>
    asList(groups).flatMap((group, index) => {
      const path = ["hooks", event, index];
      const handlers = asList(asObject(group).hooks);
      const own = handlers
        .map((value, position) => ({ path: [...path, "hooks", position], value }))
        .filter((entry) => handlersOf(entry).some((handler) => calledProgram(host, handler, hook)));
      return own.length > 0 && own.length === handlers.length ? [{ path, value: group }] : own;
    })
  );
}

/** What an entry runs, be it a group or a single handler. */
export function handlersOf({ value }: Entry): Handler[] {
  return [value, ...asList(asObject(value).hooks)].map(asObject).flatMap(({ command, args }) =>
    asText(command) === undefined
      ? []
      : [{ command: String(command), ...Array.isArray(args) && { args: args.map(String) } }]
  );
}
