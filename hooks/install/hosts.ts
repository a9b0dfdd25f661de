import { resolvePath, samePath } from "../../lib/paths.ts";
import { oneOf, parseValue, UsageError } from "../cli/arguments.ts";
import { claudeInstaller } from "../hosts/claude/install.ts";
import { codexInstaller } from "../hosts/codex/install.ts";
import { geminiInstaller } from "../hosts/gemini/install.ts";
import { openclawInstaller } from "../hosts/openclaw/install.ts";
import { readText } from "../files.ts";
import { calledProgram, handlersOf } from "./command_hooks.ts";
import {
  type Entry,
  type Installer,
  type OwnHook,
  programName,
  type Scope,
  SCOPES,
  type Target,
} from "./installer.ts";
import { homeOf, willLast } from "./programs.ts";
import { readSettings } from "./settings.ts";

/** Every host that hookkit can be installed in. The first is the default. */
export const INSTALLERS: Installer[] = [
  claudeInstaller,
  codexInstaller,
  geminiInstaller,
  openclawInstaller,
];

/** The `--host` flag as `--help` shows it. */
export const HOST_FLAG = `--host ${INSTALLERS.map(({ host }) => host).join("|")}`;

/** The installers of hookkit, or of a hook of the user's own. */
export function installersOf(own?: OwnHook): Installer[] {
  return own ? INSTALLERS.flatMap((installer) => installer.forOwn?.(own) ?? []) : INSTALLERS;
}

export function installerFor(name: string | undefined, own?: OwnHook): Installer {
  const installers = installersOf(own);
  const host = parseValue("--host", name, oneOf(installers.map(({ host }) => host)));
  return installers.find((installer) => installer.host === host) ?? installers[0];
}

/** The `--scope` flag as `--help` shows it. */
export const SCOPE_FLAG = `--scope ${SCOPES.join("|")}`;

export function thisExecutable(): string {
  return resolvePath(Deno.cwd(), Deno.execPath());
}

/** A fault in the settings of a host that hookkit is not in is none of its business. */
export function entriesIn(installer: Installer, scope: Scope): Entry[] {
  const file = installer.settingsFile(scope);
  const isNamed = readText(file)?.toLowerCase().includes(installer.own?.name ?? "hookkit");
  return isNamed ? installer.ownEntries(readSettings(file)) : [];
}

/** What the hooks of a scope should call: this executable, or its copy in a place that lasts. */
export function targetFor(installer: Installer, scope: Scope): Target {
  const running = thisExecutable();
  // Hooks that call it already stay as they are: Codex would ask for approval again.
  const isCalled = entriesIn(installer, scope).flatMap(handlersOf)
    .some((handler) =>
      samePath(running, calledProgram(installer.host, handler, installer.own) ?? "")
    );
  const name = programName(installer.own);
  // A team's config calls a hook of the user's own by the name of its copy.
  const stays = (isCalled || willLast(running, name)) && !(installer.own && scope === "team");
  const executable = stays ? running : homeOf(name);
  return { scope, executable, shell: installer.shell().kind };
}

/** What the `--host` and `--scope` flags choose. */
export function choose(
  flags: { host?: string; scope?: string },
  own?: OwnHook,
): [Installer, Scope] {
  const installer = installerFor(flags.host, own);
  const scope = parseValue("--scope", flags.scope, oneOf(SCOPES)) ?? "user";
  if (!installer.scopes.includes(scope)) {
    throw new UsageError(`--scope: ${installer.title} has no ${scope} scope`);
  }
  const file = installer.settingsFile(scope);
  if (scope === "team" && samePath(file, installer.settingsFile("user"))) {
    throw new UsageError(`--scope: ${file} is your own. Run this in the team's repository`);
  }
  return [installer, scope];
}
