import manifest from "../../../deno.json" with { type: "json" };
import { resolvePath } from "../../../lib/paths.ts";
import { pluginSource } from "../../embedded.ts";
import { homeFolder, variable } from "../../folders.ts";
import {
  type HookedEvent,
  hookEntries,
  installedIn,
  ownHooks,
  shellQuote,
} from "../../install/command_hooks.ts";
import type { Entry, Installer, Plugin, Scope, Target } from "../../install/installer.ts";

/** The events that hookkit hooks. The in-process module handles all but the `executableOnly`. */
export const EVENTS: (HookedEvent & { executableOnly?: true })[] = [
  { name: "SessionStart", executableOnly: true },
  { name: "SessionEnd", executableOnly: true },
  { name: "UserPromptSubmit" },
  { name: "UserPromptExpansion" },
  { name: "PreToolUse", matcher: "Agent|Task|Workflow" },
  { name: "PostToolUse" },
  { name: "PostToolBatch" },
  { name: "SubagentStart" },
  { name: "SubagentStop" },
  { name: "Stop" },
];

const HANDLED_IN_PROCESS = '[ "${HOOKKIT_IN_PROCESS:-no}" = "$CLAUDE_CODE_SESSION_ID" ]';
const USER_SETTINGS = '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"';
const LOCAL_SETTINGS = '"$CLAUDE_PROJECT_DIR/.claude/settings.local.json"';

/** Hooks that run `program` unless one of the shell tests passes. */
function entries(program: string, unless: string[]): Entry[] {
  // With `exec` the host is our parent, whose pid links its sessions across /clear.
  const call = `exec ${program} hook --host claude`;
  return hookEntries(EVENTS, ({ executableOnly }) => ({
    command: [...executableOnly ? [] : [HANDLED_IN_PROCESS], ...unless, call].join(" || "),
    timeout: 60,
  }));
}

function userFolder(): string {
  return resolvePath(Deno.cwd(), variable("CLAUDE_CONFIG_DIR") ?? `${homeFolder()}/.claude`);
}

function projectFile(name: string): string {
  return resolvePath(Deno.cwd(), `.claude/${name}`);
}

function settingsFile(scope: Scope): string {
  return scope === "user" ? `${userFolder()}/settings.json` : projectFile("settings.local.json");
}

/** None for a project: a plugin in the user's folder would act in every project. */
function plugin({ scope, executable }: Target): Plugin | undefined {
  if (scope !== "user") return undefined;
  let source: string;
  try {
    source = pluginSource("claude");
  } catch {
    return undefined; // This build has no module.
  }
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  return {
    folder: `${userFolder()}/skills/hookkit`,
    optional: true,
    files: {
      "hooks/register.js": `const HOOKKIT_EXECUTABLE = ${JSON.stringify(executable)};\n${source}`,
      // Versions that know no `modules` report an error unless `hooks` is there too.
      "hooks/hooks.json": json({ modules: ["./register.js"], hooks: {} }),
      ".claude-plugin/plugin.json": json({
        name: "hookkit",
        version: manifest.version,
        description: "Keeps the agent inside its token budget and other limits",
      }),
    },
  };
}

// The host runs the hooks of every scope, so each scope stands down for those before it: user,
// project, team.
export const claudeInstaller: Installer = {
  host: "claude",
  title: "Claude Code",
  settingsFile,
  wantedEntries: ({ scope, executable }) =>
    entries(
      shellQuote(executable),
      scope === "user" ? [] : [installedIn("claude", [USER_SETTINGS])],
    ),
  ownEntries: (settings) => ownHooks("claude", settings),
  plugin,
  team: {
    file: () => projectFile("settings.json"),
    entries: entries("hookkit", [
      "! command -v hookkit >/dev/null",
      installedIn("claude", [USER_SETTINGS, LOCAL_SETTINGS]),
    ]),
  },
  nextStep: "start a new Claude Code session",
};
