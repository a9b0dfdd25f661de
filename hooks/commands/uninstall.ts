import { readArguments } from "../cli/arguments.ts";
import { ownFolder, stateFolder } from "../folders.ts";
import { removeAll, removeIfEmpty } from "../install/disk.ts";
import { choose, HOST_FLAG, SCOPE_FLAG, targetFor } from "../install/hosts.ts";
import type { OwnHook } from "../install/installer.ts";
import { CALLERS } from "../install/one_config.ts";
import { planPluginRemoval } from "../install/plugin.ts";
import { planSettingsRemoval } from "../install/settings.ts";
import { takeSteps } from "../install/steps.ts";
import { STATE_NAMES } from "../store/prune.ts";

export const help = `Takes hookkit out of an agent's settings, and leaves the rest as it is.

Usage: hookkit uninstall [${HOST_FLAG}] [${SCOPE_FLAG}] [--dry-run] [--purge]

  --host     The agent. Default: claude
  --scope    user (the default), or project or team in this folder
  --dry-run  Show the change and make none
  --purge    Also remove hookkit's state: every budget and sentinel, for all agents

Example:
  hookkit uninstall --purge`;

export function run(args: string[], own?: OwnHook): number {
  const { values, switches } = readArguments(args, {
    values: ["host", "scope"],
    switches: ["dry-run", "purge"],
  });
  const [installer, scope] = choose(values, own);
  const [target, file] = [targetFor(installer, scope), installer.settingsFile(scope)];
  const plugin = installer.plugin?.(target);
  const steps = [
    ...plugin ? planPluginRemoval(plugin) : [],
    ...planSettingsRemoval(installer, target, file),
  ];
  const purge = {
    text: `remove the state in ${own ? ownFolder(own.name) : stateFolder()}`,
    apply: own ? () => removeAll(ownFolder(own.name)) : purgeState,
  };
  takeSteps(switches.purge ? [...steps, purge] : steps, switches["dry-run"]);
  if (switches["dry-run"] && steps.length > 0) return 0;
  const state = steps.length > 0 ? "no longer" : "not";
  console.log(
    `${
      own?.name ?? "hookkit"
    } is ${state} installed for ${installer.title} (${target.scope} scope).`,
  );
  if (installer.marketplaceFile?.()) {
    console.log(
      `Its plugin still acts. Remove it with: ${installer.host} plugin uninstall hookkit`,
    );
  }
  return 0;
}

/** Removes what hookkit keeps, and the folder too unless it holds something else. */
function purgeState(): void {
  for (const name of [...STATE_NAMES, CALLERS]) removeAll(`${stateFolder()}/${name}`);
  removeIfEmpty(stateFolder());
}
