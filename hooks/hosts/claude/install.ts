import manifest from "../../../deno.json" with { type: "json" };
import { asObject } from "../../../lib/json.ts";
import { resolvePath } from "../../../lib/paths.ts";
import { isFile } from "../../files.ts";
import { variable } from "../../folders.ts";
import {
  hookArguments,
  type HookedEvent,
  hookEntries,
  ownHooks,
  ownInstaller,
  systemShell,
} from "../../install/command_hooks.ts";
import {
  type Entry,
  type Installer,
  type OwnHook,
  type Plugin,
  programName,
  type Scope,
  SCOPES,
  type Target,
} from "../../install/installer.ts";
import { jsonText, moduleText } from "../../install/plugin.ts";
import { findOnPath } from "../../install/programs.ts";
import { isPlainJson, readSettings } from "../../install/settings.ts";
import { IS_WINDOWS, shellQuote } from "../../install/shells.ts";
import { NEVER_MASKED } from "../../secrets/key.ts";
import { MODULE_FILE, pluginFolder, userFolder } from "./folders.ts";
import { obstaclesTo } from "./obstacles.ts";
import { SPAWN_TOOLS } from "./payload.ts";
import { RESTORING_TOOLS } from "./secrets.ts";

/** The events that hookkit hooks. The executable runs for some even beside the in-process module. */
export const EVENTS: (HookedEvent & { alwaysRuns?: true; unless?: string })[] = [
  { name: "SessionStart", alwaysRuns: true },
  { name: "SessionEnd", alwaysRuns: true },
  { name: "UserPromptSubmit" },
  { name: "UserPromptExpansion" },
  { name: "PreToolUse", matcher: SPAWN_TOOLS.join("|") },
  { name: "PreToolUse", matcher: RESTORING_TOOLS.join("|"), unless: NEVER_MASKED },
  { name: "PostToolUse" },
  { name: "PostToolBatch" },
  { name: "SubagentStart" },
  { name: "SubagentStop" },
  { name: "Stop" },
];

const TIMEOUT_S = 60;
const HANDLED_IN_PROCESS = '[ "${HOOKKIT_IN_PROCESS:-no}" = "$CLAUDE_CODE_SESSION_ID" ]';
const NOT_ON_PATH = "! command -v hookkit >/dev/null";

/** The team configs of version 0.1.0 stand down for a project install when they see this. */
const PROJECT_VARIABLE = "HOOKKIT_PROJECT_INSTALL";
const PROJECT_MARK: Entry = { path: ["env", PROJECT_VARIABLE], value: "1" };

/** Hooks that run `program`, a shell word, unless one of the shell tests passes. */
export function shellEntries(program: string, scope?: string, unless: string[] = []): Entry[] {
  // With `exec` the host is our parent, whose pid links its sessions across /clear.
  const call = ["exec", program, ...hookArguments("claude", scope)].join(" ");
  return hookEntries(EVENTS, ({ alwaysRuns, unless: own = [] }) => ({
    command: [alwaysRuns ? [] : HANDLED_IN_PROCESS, own, unless, call].flat().join(" || "),
    timeout: TIMEOUT_S,
  }));
}

/** A shell's test is quicker than starting the executable, so a shell is used if there is one. */
function wantedEntries({ scope, executable, shell }: Target): Entry[] {
  if (scope === "team") return shellEntries("hookkit", scope, [NOT_ON_PATH]);
  const direct = { command: executable, args: hookArguments("claude", scope), timeout: TIMEOUT_S };
  const hooks = shell === "posix"
    ? shellEntries(shellQuote(executable), scope === "user" ? undefined : scope)
    : hookEntries(EVENTS, () => direct);
  return scope === "project" ? [...hooks, PROJECT_MARK] : hooks;
}

/** Looks where Claude Code does. */
function gitBash(): string | undefined {
  const git = findOnPath("git.exe");
  return [
    variable("CLAUDE_CODE_GIT_BASH_PATH"),
    "C:/Program Files/Git/bin/bash.exe",
    "C:/Program Files (x86)/Git/bin/bash.exe",
    git && resolvePath(git, "../../bin/bash.exe"),
  ].find((path) => path && isFile(path));
}

function shell(): ReturnType<Installer["shell"]> {
  const bash = IS_WINDOWS && gitBash();
  return bash ? { kind: "posix", command: [bash, "-c"] } : systemShell();
}

function settingsFile(scope: Scope): string {
  if (scope === "user") return `${userFolder(Deno.env.toObject())}/settings.json`;
  return resolvePath(Deno.cwd(), `.claude/settings${scope === "project" ? ".local" : ""}.json`);
}

/** The settings that apply in this folder, the most specific first. */
const layers = (): string[] => (["project", "team", "user"] as const).map(settingsFile);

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
      // The host loads one plugin of a name, so this and the marketplace's never both run.
      ".claude-plugin/plugin.json": jsonText({
        name: "hookkit",
        version: manifest.version,
        description: "Keeps the agent inside its budget and other limits",
      }),
    },
  };
}

function marketplaceFile(): string | undefined {
  const said = layers().filter(isPlainJson).flatMap((file) => {
    const isOn = asObject(readSettings(file).enabledPlugins)["hookkit@hookkit"];
    return isOn === undefined ? [] : [{ file, isOn }];
  });
  return said[0]?.isOn ? said[0].file : undefined;
}

const HANDLER_EVENTS = {
  sessionStart: ["SessionStart"],
  prompt: ["UserPromptSubmit"],
  beforeTool: ["PreToolUse"],
  afterTool: ["PostToolUse", "PostToolUseFailure"],
  // A batch does not say which of its calls failed.
  afterStep: ["PostToolBatch", "PostToolUseFailure"],
  stop: ["Stop"],
};

function forOwn(own: OwnHook): Installer {
  const [{ timeout }, program] = [own, programName(own)];
  const base: Installer = {
    ...claudeInstaller,
    obstacles: (file) => obstaclesTo(file, layers(), own),
  };
  return ownInstaller(base, own, HANDLER_EVENTS, ({ scope, executable, shell }, args) => {
    if (scope !== "team" && shell !== "posix") return { command: executable, args, timeout };
    // The host runs equal lines once. The team's differs: see own/twice.ts.
    const command = scope === "team"
      ? `! command -v ${program} >/dev/null || exec ${program} ${args.join(" ")} --scope team`
      : `exec ${shellQuote(executable)} ${args.join(" ")}`;
    return { command, timeout };
  });
}

// The host runs the hooks of every scope: install/one_config.ts lets one of them act.
export const claudeInstaller: Installer = {
  host: "claude",
  title: "Claude Code",
  scopes: SCOPES,
  settingsFile,
  shell,
  wantedEntries,
  ownEntries(settings) {
    const value = asObject(settings.env)[PROJECT_VARIABLE];
    return [
      ...ownHooks("claude", settings),
      ...value === undefined ? [] : [{ ...PROJECT_MARK, value }],
    ];
  },
  plugin,
  marketplaceFile,
  forOwn,
  nextStep: "start a new Claude Code session",
  obstacles: (file) => obstaclesTo(file, layers()),
};
