import { messageOf } from "../../lib/json.ts";
import { parentOf } from "../../lib/paths.ts";
import { printable } from "../../lib/printable.ts";
import { readArguments } from "../cli/arguments.ts";
import { TEAM_NEEDS_SHELL } from "../install/check_install.ts";
import { isNamedHookkit } from "../install/command_hooks.ts";
import { renderFindings } from "../install/findings.ts";
import {
  choose,
  entriesIn,
  HOST_FLAG,
  installersOf,
  SCOPE_FLAG,
  targetFor,
  thisExecutable,
} from "../install/hosts.ts";
import type { Installer, OwnHook, Scope } from "../install/installer.ts";
import { planPlugin, pluginState } from "../install/plugin.ts";
import { isOnPath, planCopy } from "../install/programs.ts";
import { planSettings } from "../install/settings.ts";
import { takeSteps } from "../install/steps.ts";

export const help = `Adds hookkit to an agent's settings, or brings it up to date there.
With neither --host nor --scope, it also updates every other agent that has hookkit.

Usage: hookkit install [${HOST_FLAG}] [${SCOPE_FLAG}] [--dry-run]

  --host     The agent. Default: claude
  --scope    user: all your sessions (the default). project: yours in this folder.
             team: a config to commit, for everyone who has hookkit
  --dry-run  Show the change and make none

Example:
  hookkit install --scope project --dry-run`;

export function run(args: string[], own?: OwnHook): number {
  const { values, switches } = readArguments(args, {
    values: ["host", "scope"],
    switches: ["dry-run"],
  });
  const [chosen, scope] = choose(values, own);
  if (!own && !isNamedHookkit(thisExecutable())) {
    throw new Error(
      `Cannot install ${thisExecutable()}: run the compiled program, named hookkit. ` +
        "Its entries in the settings are known by that name.",
    );
  }
  const installers = values.host || values.scope ? [chosen] : installersOf(own);
  const results = installers.map((installer) => {
    try {
      const isWanted = installer.host === chosen.host || entriesIn(installer, scope).length > 0;
      return !isWanted || install(installer, scope, switches["dry-run"]);
    } catch (error) {
      // One agent's damaged settings must not keep the others on an old version.
      console.error(printable(`${own?.name ?? "hookkit"} install: ${messageOf(error)}`));
      return false;
    }
  });
  return results.every(Boolean) ? 0 : 1;
}

/** Tells whether hookkit can then act. */
function install(installer: Installer, scope: Scope, dryRun: boolean): boolean {
  const { own } = installer;
  const name = own?.name ?? "hookkit";
  const [target, file] = [targetFor(installer, scope), installer.settingsFile(scope)];
  const plugin = installer.plugin?.(target);
  if (plugin && pluginState(plugin) === "foreign") {
    const cause = `${plugin.folder} is not hookkit's. Move it, then install again.`;
    if (!plugin.optional) throw new Error(`Cannot write the plugin: ${cause}`);
    console.error(printable(`Going on without the in-process plugin: ${cause}`));
  }
  // A team's config names no path.
  const copy = scope === "team" && !own ? [] : planCopy(thisExecutable(), target.executable);
  const edits = [...plugin ? planPlugin(plugin) : [], ...planSettings(installer, target, file)];
  takeSteps([...copy, ...edits], dryRun);
  if (dryRun && copy.length + edits.length > 0) return true;

  const obstacles = installer.obstacles?.(file) ?? [];
  if (scope === "team" && target.shell !== "posix") obstacles.push(TEAM_NEEDS_SHELL);
  if (obstacles.length > 0) {
    console.error(`${name} is in the settings, but cannot act yet.\n${renderFindings(obstacles)}`);
    return false;
  }
  const state = edits.length > 0 ? "installed" : "already installed";
  console.log(`${name} is ${state} for ${installer.title} (${scope} scope).`);
  const folder = parentOf(target.executable);
  if (copy.length > 0 && !isOnPath(folder)) {
    console.log(printable(`Add ${folder} to your PATH to run it by name.`));
  }
  const [next, limits] = scope === "team"
    ? ["commit that file", "a .hookkit.jsonc with the team's limits"]
    : [installer.nextStep, "set a ceiling with: hookkit budget start 20usd"];
  console.log(`Next: ${next}${own ? "" : `, and ${limits}`}`);
  return true;
}
