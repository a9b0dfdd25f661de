import { printable } from "../../lib/printable.ts";
import { readArguments } from "../cli/arguments.ts";
import { isNamedHookkit } from "../install/command_hooks.ts";
import { renderFindings } from "../install/findings.ts";
import { choose, HOST_FLAG } from "../install/hosts.ts";
import { planPlugin, pluginState } from "../install/plugin.ts";
import { planSettings } from "../install/settings.ts";
import { takeSteps } from "../install/steps.ts";

export const help = `Adds hookkit to an agent's settings, or brings it up to date there.

Usage: hookkit install [${HOST_FLAG}] [--scope user|project] [--dry-run]

  --host     The agent. Default: claude
  --scope    user: all your sessions (the default). project: yours in this folder
  --dry-run  Show the change and make none

Example:
  hookkit install --scope project --dry-run`;

export function run(args: string[]): number {
  const { values, switches } = readArguments(args, {
    values: ["host", "scope"],
    switches: ["dry-run"],
  });
  const { installer, target, file } = choose(values);
  if (!isNamedHookkit(target.executable)) {
    throw new Error(
      `Cannot install ${target.executable}: run the compiled program, named hookkit. ` +
        "Its entries in the settings are known by that name.",
    );
  }
  const plugin = installer.plugin?.(target);
  if (plugin && pluginState(plugin) === "foreign") {
    const cause = `${plugin.folder} is not hookkit's. Move it, then install again.`;
    if (!plugin.optional) throw new Error(`Cannot write the plugin: ${cause}`);
    console.error(printable(`Going on without the in-process plugin: ${cause}`));
  }
  const steps = [...plugin ? planPlugin(plugin) : [], ...planSettings(installer, target, file)];
  takeSteps(steps, switches["dry-run"]);
  if (switches["dry-run"] && steps.length > 0) return 0;
  const obstacles = installer.obstacles?.(file) ?? [];
  if (obstacles.length > 0) {
    console.error(`hookkit is in the settings, but cannot act yet.\n${renderFindings(obstacles)}`);
    return 1;
  }
  const state = steps.length > 0 ? "installed" : "already installed";
  console.log(`hookkit is ${state} for ${installer.title} (${target.scope} scope).`);
  console.log(`Next: ${installer.nextStep}, and set a ceiling with: hookkit budget start 20usd`);
  return 0;
}
