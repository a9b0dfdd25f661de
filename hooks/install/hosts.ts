import { resolvePath } from "../../lib/paths.ts";
import { oneOf, parseValue, UsageError } from "../cli/arguments.ts";
import { claudeInstaller } from "../hosts/claude/install.ts";
import { codexInstaller } from "../hosts/codex/install.ts";
import { geminiInstaller } from "../hosts/gemini/install.ts";
import { openclawInstaller } from "../hosts/openclaw/install.ts";
import { type Installer, type Scope, SCOPES, type Target } from "./installer.ts";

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

/** This executable, in a scope. */
export function targetFor(scope: Scope): Target {
  return { scope, executable: resolvePath(Deno.cwd(), Deno.execPath()) };
}

/** What the `--host` and `--scope` flags choose. */
export function choose(
  flags: { host?: string; scope?: string },
): { installer: Installer; target: Target; file: string } {
  const installer = installerFor(flags.host);
  const scope = parseValue("--scope", flags.scope, oneOf(SCOPES)) ?? "user";
  const file = installer.settingsFile(scope);
  if (file === undefined) throw new UsageError(`--scope: ${installer.title} has no ${scope} scope`);
  return { installer, target: targetFor(scope), file };
}
