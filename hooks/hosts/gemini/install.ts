import { asList, asObject } from "../../../lib/json.ts";
import { resolvePath, samePath } from "../../../lib/paths.ts";
import { homeFolder, variable } from "../../folders.ts";
import {
  hookArguments,
  type HookedEvent,
  hookEntries,
  installedIn,
  ownHooks,
  ownInstaller,
  systemShell,
} from "../../install/command_hooks.ts";
import { broken, type Finding } from "../../install/findings.ts";
import type { Entry, Installer, OwnHook, Scope, Target } from "../../install/installer.ts";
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

/** The host expands `$NAME` in its settings, inside quotes too. */
function quote(path: string): string {
  return shellQuote(path).replaceAll("$", () => "$''");
}

function passing(names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `\${${name}:-}`]));
}

/** The host takes most exit codes, such as that of a missing program, for a refusal. */
function commandFor({ scope, executable, shell }: Target): string {
  if (shell === "powershell") {
    return `${powershellCall(executable, hookArguments("gemini", scope))}; exit 0`;
  }
  return [
    // It runs the hooks of every scope, so a project's stand down for the user's.
    ...samePath(settingsFile(scope), settingsFile("user")) ? [] : [INSTALLED_FOR_USER],
    `${PID_VARIABLE}=$PPID ${quote(executable)} hook --host gemini`,
    "true",
  ].join(" || ");
}

function wantedEntries(target: Target): Entry[] {
  const command = commandFor(target);
  const env = passing(PASSED);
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

function obstacles(name: string): Finding[] {
  const layers = [...new Set([policyFile(), settingsFile("project"), settingsFile("user")])]
    .map((path) => ({ path, config: asObject(readSettings(path).hooksConfig) }));
  const deciding = layers.find(({ config }) => config.enabled !== undefined);
  const switches = layers.filter((layer) =>
    (layer === deciding && layer.config.enabled === false) ||
    asList(layer.config.disabled).includes(name)
  );
  return switches.map(({ path }) =>
    broken(`"hooksConfig" in ${path} turns ${name} off`, "Remove that setting")
  );
}

const HANDLER_EVENTS = {
  sessionStart: ["SessionStart"],
  prompt: ["BeforeAgent"],
  beforeTool: ["BeforeTool"],
  afterTool: ["AfterTool"],
  afterStep: ["AfterTool"],
  stop: ["AfterAgent"],
};

function forOwn(own: OwnHook): Installer {
  const base: Installer = { ...geminiInstaller, obstacles: () => obstacles(own.name) };
  return ownInstaller(base, own, HANDLER_EVENTS, ({ executable, shell }, args) => ({
    name: own.name,
    command: shell === "powershell"
      ? `${powershellCall(executable, args)}; exit 0`
      : `${[quote(executable), ...args].join(" ")} || true`,
    env: passing(["HOOKKIT_STATE_DIR", "XDG_STATE_HOME"]),
    timeout: own.timeout * 1000,
  }));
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
  obstacles: () => obstacles(HOOK_NAME),
  forOwn,
};
