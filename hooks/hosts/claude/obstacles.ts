// The settings that keep Claude Code from running hookkit's hooks.
import { asObject, type JsonObject } from "../../../lib/json.ts";
import { listFolder } from "../../files.ts";
import { broken, type Finding } from "../../install/findings.ts";
import type { OwnHook } from "../../install/installer.ts";
import { isPlainJson, readSettings } from "../../install/settings.ts";
import { userFolder } from "./folders.ts";

/** Each gives `undefined` for a file that does not say. */
type Switches = Record<string, (settings: JsonObject) => unknown>;

const SWITCHES: Switches = {
  disableAllHooks: (settings) => settings.disableAllHooks,
  HOOKKIT_OFF: (settings) => asObject(settings.env).HOOKKIT_OFF,
};

const POLICY_SWITCHES: Switches = {
  ...SWITCHES,
  allowManagedHooksOnly: (settings) => settings.allowManagedHooksOnly,
  strictPluginOnlyCustomization: ({ strictPluginOnlyCustomization: kinds }) =>
    Array.isArray(kinds) ? kinds.includes("hooks") : kinds,
};

const POLICY_FOLDERS: Record<string, string> = {
  darwin: "/Library/Application Support/ClaudeCode",
  windows: "C:/Program Files/ClaudeCode",
};

/** An administrator's files, the one that decides first: from the server, then on this machine. */
function policyFiles(): string[] {
  const folder = POLICY_FOLDERS[Deno.build.os] ?? "/etc/claude-code";
  const parts = listFolder(`${folder}/managed-settings.d`).map(({ name }) => name)
    .filter((name) => /^[^.].*\.json$/.test(name)).sort().reverse();
  return [
    `${userFolder(Deno.env.toObject())}/remote-settings.json`,
    ...parts.map((name) => `${folder}/managed-settings.d/${name}`),
    `${folder}/managed-settings.json`,
  ];
}

/** Of the files that the host accepts, the first with a key decides. */
function turnedOff(files: string[], switches: Switches, fix: string, own?: OwnHook): Finding[] {
  const layers = files.filter(isPlainJson).map((path) => ({ path, settings: readSettings(path) }));
  return Object.entries(switches).flatMap(([name, read]) => {
    const layer = layers.find(({ settings }) => read(settings) !== undefined);
    if (own && name === "HOOKKIT_OFF") return [];
    if (layer === undefined || Number(read(layer.settings)) !== 1) return [];
    return [broken(`"${name}" in ${layer.path} turns ${own?.name ?? "hookkit"} off`, fix)];
  });
}

/** `file` holds hookkit's entries, and `layers` are the user's files, the most specific first. */
export function obstaclesTo(file: string, layers: string[], own?: OwnHook): Finding[] {
  const ignored = `Claude Code ignores all of ${file}, since it is not plain JSON`;
  return [
    ...isPlainJson(file) ? [] : [broken(ignored, "Remove its comments and trailing commas")],
    ...turnedOff(
      policyFiles(),
      POLICY_SWITCHES,
      "Ask your administrator, who manages that file",
      own,
    ),
    ...turnedOff(layers, SWITCHES, "Remove that key", own),
  ];
}
