import { resolvePath, samePath } from "../../lib/paths.ts";
import { oneOf, parseValue, UsageError } from "../cli/arguments.ts";
import { claudeInstaller } from "../hosts/claude/install.ts";
import { codexInstaller } from "../hosts/codex/install.ts";
import { geminiInstaller } from "../hosts/gemini/install.ts";
import { openclawInstaller } from "../hosts/openclaw/install.ts";
import { readText } from "../files.ts";
import { calledProgram, handlersOf } from "./command_hooks.ts";
import { type Entry, type Installer, type Scope, SCOPES, type Target } from "./installer.ts";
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

export function installerFor(name: string | undefined): Installer {
  const host = parseValue("--host", name, oneOf(INSTALLERS.map(({ host }) => host)));
  return INSTALLERS.find((installer) => installer.host === host) ?? INSTALLERS[0];
}

/** The `--scope` flag as `--help` shows it. */
export const SCOPE_FLAG = `--scope ${SCOPES.join("|")}`;

export function thisExecutable(): string {
  return resolvePath(Deno.cwd(), Deno.execPath());
}

/** A fault in the settings of a host that hookkit is not in is none of its business. */
export function entriesIn(installer: Installer, scope: Scope): Entry[] {
  const file = installer.settingsFile(scope);
  return /hookkit/i.test(readText(file) ?? "") ? installer.ownEntries(readSettings(file)) : [];
}

/** What the hooks of a scope should call: this executable, or its copy in a place that lasts. */
export function targetFor(installer: Installer, scope: Scope): Target {
  const running = thisExecutable();
  // Hooks that call it already stay as they are: Codex would ask for approval again.
  const isCalled = entriesIn(installer, scope).flatMap(handlersOf)
    .some((handler) => samePath(running, calledProgram(installer.host, handler) ?? ""));
  const executable = isCalled || willLast(running, "hookkit") ? running : homeOf("hookkit");
  return { scope, executable, shell: installer.shell().kind };
}

/** What the `--host` and `--scope` flags choose. */
export function choose(flags: { host?: string; scope?: string }): [Installer, Scope] {
  const installer = installerFor(flags.host);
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
