import { asList, asObject, type JsonObject } from "../../../lib/json.ts";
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
import { readExactly } from "../../install/disk.ts";
import { broken, type Finding } from "../../install/findings.ts";
import type { Entry, Installer, OwnHook, Scope, Target } from "../../install/installer.ts";
import { isPlainJson, readSettings } from "../../install/settings.ts";
import { powershellCall, shellQuote } from "../../install/shells.ts";
import { DISPATCH_TOOL } from "./payload.ts";
import { checkTrust } from "./trust.ts";

/** The events that hookkit hooks. Codex asks for approval again when one's entry changes. */
export const EVENTS: (HookedEvent & { timeout?: number })[] = [
  { name: "SessionStart" },
  { name: "SessionEnd", timeout: 3 }, // Codex warns of any more.
  { name: "UserPromptSubmit" },
  { name: "PreToolUse", matcher: DISPATCH_TOOL.source },
  { name: "PostToolUse" },
  { name: "SubagentStart" },
  { name: "SubagentStop" },
  { name: "Stop" },
];

const INSTALLED_FOR_USER = installedIn("codex", '"${CODEX_HOME:-$HOME/.codex}/hooks.json"');

function settingsFile(scope: Scope): string {
  const folder = scope === "user" ? variable("CODEX_HOME") ?? `${homeFolder()}/.codex` : ".codex";
  return resolvePath(Deno.cwd(), `${folder}/hooks.json`);
}

/** Codex runs the hooks of every scope, so in a POSIX shell a project's stand down for the user's. */
function commandFor({ scope, executable, shell }: Target): string {
  if (shell === "powershell") return powershellCall(executable, hookArguments("codex", scope));
  const unless = samePath(settingsFile(scope), settingsFile("user")) ? [] : [INSTALLED_FOR_USER];
  return [...unless, `exec ${shellQuote(executable)} hook --host codex`].join(" || ");
}

function wantedEntries(target: Target): Entry[] {
  const command = commandFor(target);
  return hookEntries(EVENTS, ({ timeout = 60 }) => ({ command, timeout }));
}

/** Codex ties an approval to a hook's position, and would skip in silence one that moved up. */
function placeholders(settings: JsonObject, own?: OwnHook): Entry[] {
  return ownHooks("codex", settings, own)
    .filter(({ path: [, event, group, handler] }) =>
      handler === undefined && group !== asList(asObject(settings.hooks)[event]).length - 1
    )
    .map(({ path }) => ({ path, value: { hooks: [] } }));
}

function obstacles(file: string): Finding[] {
  const ignored = `Codex ignores all of ${file}, since`;
  if (!isPlainJson(file)) {
    return [broken(`${ignored} it is not plain JSON`, "Remove its comments and trailing commas")];
  }
  if (readExactly(file)?.startsWith("\ufeff")) {
    return [broken(`${ignored} it has a byte order mark`, "Install again, which removes it")];
  }
  return Object.keys(readSettings(file))
    .filter((key) => key !== "hooks" && key !== "description")
    .map((key) => broken(`${ignored} it has the key "${key}"`, "Remove that key"));
}

const HANDLER_EVENTS = {
  sessionStart: ["SessionStart"],
  prompt: ["UserPromptSubmit"],
  beforeTool: ["PreToolUse"],
  afterTool: ["PostToolUse"],
  afterStep: ["PostToolUse"],
  stop: ["Stop"],
};

function forOwn(own: OwnHook): Installer {
  const hooked = new Set(own.handlers.flatMap((handler) => HANDLER_EVENTS[handler]));
  const base: Installer = {
    ...codexInstaller,
    placeholders: (settings) => placeholders(settings, own),
    diagnose: () => checkTrust(hooked.size, own),
  };
  return ownInstaller(base, own, HANDLER_EVENTS, ({ executable, shell }, args) => ({
    command: shell === "powershell"
      ? powershellCall(executable, args)
      : ["exec", shellQuote(executable), ...args].join(" "),
    timeout: own.timeout,
  }));
}

export const codexInstaller: Installer = {
  host: "codex",
  title: "Codex",
  scopes: ["user", "project"],
  settingsFile,
  shell: systemShell,
  wantedEntries,
  ownEntries: (settings) => ownHooks("codex", settings),
  placeholders,
  forOwn,
  refusesBom: true,
  nextStep: "start Codex and approve the hooks with /hooks (it skips them until you do)",
  obstacles,
  diagnose: () => checkTrust(EVENTS.length),
};
