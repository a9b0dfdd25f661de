import type { HostName } from "../../lib/core/features.ts";
import { parentOf } from "../../lib/paths.ts";
import { pluginSource } from "../embedded.ts";
import { listFolder, readText, unlessMissing } from "../files.ts";
import { removeAll, removeIfEmpty, writeThrough } from "./disk.ts";
import type { Plugin } from "./installer.ts";
import type { Step } from "./steps.ts";

/** Written first and removed last, so that a folder left half done is still known as ours. */
const MARKER = ".written-by-hookkit";

/** A host's plugin module, which is told in its first line where the executable is. */
export function moduleText(host: HostName, executable: string): string {
  return `const HOOKKIT_EXECUTABLE = ${JSON.stringify(executable)};\n${pluginSource(host)}`;
}

/** The executable that the module now on disk calls. */
export function programsOf({ folder, files }: Plugin): string[] {
  return Object.keys(files).flatMap((name) => {
    const path = /^const HOOKKIT_EXECUTABLE = (".*");/.exec(readText(`${folder}/${name}`) ?? "");
    return path ? [String(JSON.parse(path[1]))] : [];
  });
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** How a plugin's folder stands against what this executable would write. */
export function pluginState(
  { folder, files }: Plugin,
): "missing" | "foreign" | "stale" | "current" {
  if (unlessMissing(() => Deno.statSync(folder))?.isDirectory === false) return "foreign";
  const names = listFolder(folder).map((entry) => entry.name);
  if (names.length === 0) return "missing";
  if (!names.includes(MARKER)) return "foreign";
  const same = Object.entries(files).every(([name, text]) =>
    readText(`${folder}/${name}`) === text
  );
  return same ? "current" : "stale";
}

export function planPlugin(plugin: Plugin): Step[] {
  const { folder, files } = plugin;
  if (["current", "foreign"].includes(pluginState(plugin))) return [];
  return [{
    text: `write the plugin ${folder}`,
    details: Object.keys(files).map((name) => `+ ${name}`),
    apply() {
      Deno.mkdirSync(folder, { recursive: true });
      Deno.writeTextFileSync(`${folder}/${MARKER}`, "");
      for (const [name, text] of Object.entries(files)) {
        writeThrough(`${folder}/${name}`, text, 0o644);
      }
    },
  }];
}

export function planPluginRemoval(plugin: Plugin): Step[] {
  const { folder, files } = plugin;
  if (["missing", "foreign"].includes(pluginState(plugin))) return [];
  return [{
    text: `remove the plugin ${folder}`,
    apply() {
      // Whatever the user has put beside our files and folders stays.
      for (const name of [MARKER, ...Object.keys(files)].reverse()) {
        removeAll(`${folder}/${name.split("/")[0]}`);
      }
      removeIfEmpty(folder);
      removeIfEmpty(parentOf(folder));
    },
  }];
}
