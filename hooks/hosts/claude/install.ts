import manifest from "../../../deno.json" with { type: "json" };
import { asObject, type JsonObject } from "../../../lib/json.ts";
import { resolvePath } from "../../../lib/paths.ts";
import {
  type HookedEvent,
  hookEntries,
  installedIn,
  ownHooks,
  shellQuote,
} from "../../install/command_hooks.ts";
import { broken, type Finding } from "../../install/findings.ts";
import type { Entry, Installer, Plugin, Scope, Target } from "../../install/installer.ts";
import { jsonText, moduleText } from "../../install/plugin.ts";
import { isPlainJson, readSettings } from "../../install/settings.ts";
import { MODULE_FILE, pluginFolder, userFolder } from "./folders.ts";
import { SPAWN_TOOLS } from "./payload.ts";

/** The events that hookkit hooks. The executable runs for some even beside the in-process module. */
export const EVENTS: (HookedEvent & { alwaysRuns?: true })[] = [
  { name: "SessionStart", alwaysRuns: true },
  { name: "SessionEnd", alwaysRuns: true },
  { name: "UserPromptSubmit" },
  { name: "UserPromptExpansion" },
  { name: "PreToolUse", matcher: SPAWN_TOOLS.join("|") },
  { name: "PostToolUse" },
  { name: "PostToolBatch" },
  { name: "SubagentStart" },
  { name: "SubagentStop" },
  { name: "Stop" },
];

const HANDLED_IN_PROCESS = '[ "${HOOKKIT_IN_PROCESS:-no}" = "$CLAUDE_CODE_SESSION_ID" ]';
const INSTALLED_FOR_USER = installedIn(
  "claude",
  '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"',
);

// Newer hosts also load a project install into subfolders and worktrees, where a hook could not
// find its file. So that install makes itself known through the settings' own variables.
const PROJECT_VARIABLE = "HOOKKIT_PROJECT_INSTALL";
const PROJECT_MARK: Entry = { path: ["env", PROJECT_VARIABLE], value: "1" };

/** Hooks that run `program` unless one of the shell tests passes. */
function entries(program: string, unless: string[]): Entry[] {
  // With `exec` the host is our parent, whose pid links its sessions across /clear.
  const call = `exec ${program} hook --host claude`;
  return hookEntries(EVENTS, ({ alwaysRuns }) => ({
    command: [...alwaysRuns ? [] : [HANDLED_IN_PROCESS], ...unless, call].join(" || "),
    timeout: 60,
  }));
}

function projectFile(name: string): string {
  return resolvePath(Deno.cwd(), `.claude/${name}`);
}

function settingsFile(scope: Scope): string {
  return scope === "user"
    ? `${userFolder(Deno.env.toObject())}/settings.json`
    : projectFile("settings.local.json");
}

/** None for a project: a plugin in the user's folder would act in every project. */
function plugin({ scope, executable }: Target): Plugin | undefined {
  if (scope !== "user") return undefined;
  return {
    folder: pluginFolder(Deno.env.toObject()),
    optional: true,
    files: {
      [MODULE_FILE]: moduleText("claude", executable),
      // Versions that know no `modules` report an error unless `hooks` is there too.
      "hooks/hooks.json": jsonText({ modules: ["./register.js"], hooks: {} }),
      ".claude-plugin/plugin.json": jsonText({
        name: "hookkit",
        version: manifest.version,
        description: "Keeps the agent inside its budget and other limits",
      }),
    },
  };
}

function obstacles(file: string): Finding[] {
  const found: Finding[] = [];
  if (!isPlainJson(file)) {
    const text = `Claude Code ignores all of ${file}, since it is not plain JSON`;
    found.push(broken(text, "Remove its comments and trailing commas"));
  }
  // Of the files that the host accepts, the most specific one with a key decides.
  const layers = [settingsFile("project"), projectFile("settings.json"), settingsFile("user")]
    .filter(isPlainJson).map((path) => ({ path, settings: readSettings(path) }));
  const switches: Record<string, (settings: JsonObject) => unknown> = {
    disableAllHooks: (settings) => settings.disableAllHooks,
    HOOKKIT_OFF: (settings) => asObject(settings.env).HOOKKIT_OFF,
  };
  for (const [name, read] of Object.entries(switches)) {
    const layer = layers.find(({ settings }) => read(settings) !== undefined);
    if (layer === undefined || Number(read(layer.settings)) !== 1) continue;
    found.push(broken(`"${name}" in ${layer.path} turns hookkit off`, "Remove that key"));
  }
  return found;
}

// The host runs the hooks of every scope and drops only identical commands, so each scope stands
// down for those before it: user, project, team.
export const claudeInstaller: Installer = {
  host: "claude",
  title: "Claude Code",
  settingsFile,
  wantedEntries: ({ scope, executable }) =>
    scope === "user"
      ? entries(shellQuote(executable), [])
      : [...entries(shellQuote(executable), [INSTALLED_FOR_USER]), PROJECT_MARK],
  ownEntries(settings) {
    const value = asObject(settings.env)[PROJECT_VARIABLE];
    return [
      ...ownHooks("claude", settings),
      ...value === undefined ? [] : [{ ...PROJECT_MARK, value }],
    ];
  },
  plugin,
  team: {
    file: () => projectFile("settings.json"),
    entries: entries("hookkit", [
      "! command -v hookkit >/dev/null",
      `[ -n "$${PROJECT_VARIABLE}" ]`,
      INSTALLED_FOR_USER,
    ]),
  },
  nextStep: "start a new Claude Code session",
  obstacles,
};
