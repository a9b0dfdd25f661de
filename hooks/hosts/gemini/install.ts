import { asList, asObject } from "../../../lib/json.ts";
import { resolvePath, samePath } from "../../../lib/paths.ts";
import { homeFolder, variable } from "../../folders.ts";
import {
  hookArguments,
  type HookedEvent,
  hookEntries,
  installedIn,
  ownHooks,
  systemShell,
} from "../../install/command_hooks.ts";
import { broken, type Finding } from "../../install/findings.ts";
import type { Entry, Installer, Scope, Target } from "../../install/installer.ts";
import { readSettings } from "../../install/settings.ts";
import { powershellCall, shellQuote } from "../../install/shells.ts";
import { DISPATCH_TOOL } from "./caller.ts";
import { PID_VARIABLE } from "./payload.ts";

/** The events that hookkit hooks. */
export const EVENTS: HookedEvent[] = [
  { name: "SessionStart" },
  { name: "SessionEnd" },
  { name: "BeforeAgent" },
  { name: "BeforeModel" },
  { name: "BeforeTool", matcher: `^${DISPATCH_TOOL}$` },
  { name: "AfterTool" },
  { name: "AfterAgent" },
];

const HOOK_NAME = "hookkit";
/** On GitHub Actions a hook inherits almost nothing, so these are passed by name. None is secret. */
const PASSED = [
  "HOOKKIT_BUDGET",
  "HOOKKIT_OFF",
  "HOOKKIT_RUN",
  "HOOKKIT_STATE_DIR",
  "XDG_CONFIG_HOME",
  "XDG_STATE_HOME",
  "CI",
];
const INSTALLED_FOR_USER = installedIn(
  "gemini",
  '"${GEMINI_CLI_HOME:-$HOME}/.gemini/settings.json"',
);

function settingsFile(scope: Scope): string {
  const folder = scope === "user" ? variable("GEMINI_CLI_HOME") ?? homeFolder() : ".";
  return resolvePath(Deno.cwd(), `${folder}/.gemini/settings.json`);
}

/** The host takes most exit codes, such as that of a missing program, for a refusal. */
function commandFor({ scope, executable, shell }: Target): string {
  if (shell === "powershell") {
    return `${powershellCall(executable, hookArguments("gemini", scope))}; exit 0`;
  }
  // The host expands `$NAME` in its settings, inside quotes too.
  const program = shellQuote(executable).replaceAll("$", () => "$''");
  return [
    // It runs the hooks of every scope, so a project's stand down for the user's.
    ...samePath(settingsFile(scope), settingsFile("user")) ? [] : [INSTALLED_FOR_USER],
    `${PID_VARIABLE}=$PPID ${program} hook --host gemini`,
    "true",
  ].join(" || ");
}

function wantedEntries(target: Target): Entry[] {
  const command = commandFor(target);
  const env = Object.fromEntries(PASSED.map((name) => [name, `\${${name}:-}`]));
  return hookEntries(EVENTS, () => ({ name: HOOK_NAME, command, env, timeout: 60_000 }));
}

/** An administrator's settings, which come before all others. */
function policyFile(): string {
  const folders: Record<string, string> = {
    darwin: "/Library/Application Support/GeminiCli",
    windows: "C:/ProgramData/gemini-cli",
  };
  return variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH") ??
    `${folders[Deno.build.os] ?? "/etc/gemini-cli"}/settings.json`;
}

function obstacles(): Finding[] {
  const layers = [...new Set([policyFile(), settingsFile("project"), settingsFile("user")])]
    .map((path) => ({ path, config: asObject(readSettings(path).hooksConfig) }));
  const deciding = layers.find(({ config }) => config.enabled !== undefined);
  const switches = layers.filter((layer) =>
    (layer === deciding && layer.config.enabled === false) ||
    asList(layer.config.disabled).includes(HOOK_NAME)
  );
  return switches.map(({ path }) =>
    broken(`"hooksConfig" in ${path} turns hookkit off`, "Remove that setting")
  );
}

export const geminiInstaller: Installer = {
  host: "gemini",
  title: "Gemini CLI",
  scopes: ["user", "project"],
  settingsFile,
  shell: systemShell,
  wantedEntries,
  ownEntries: (settings) => ownHooks("gemini", settings),
  nextStep: "start a new Gemini CLI session in a folder that it trusts",
  obstacles,
};
