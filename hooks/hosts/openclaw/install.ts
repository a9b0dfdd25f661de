import manifest from "../../../deno.json" with { type: "json" };
import { asList, asObject, type JsonObject } from "../../../lib/json.ts";
import { parentOf, resolvePath } from "../../../lib/paths.ts";
import { homeFolder, variable } from "../../folders.ts";
import { systemShell } from "../../install/command_hooks.ts";
import { broken, type Finding, warning } from "../../install/findings.ts";
import type { Entry, Installer, Plugin, Target } from "../../install/installer.ts";
import { LIST_END } from "../../install/json_text.ts";
import { jsonText, moduleText } from "../../install/plugin.ts";
import { readSettings } from "../../install/settings.ts";
import { ownSettings } from "./privacy.ts";

const ID = "hookkit";
const OWN = ["plugins", "entries", ID];
const ALLOWED = ["plugins", "allow"];

function pathIn(name: string, home: string): string | undefined {
  const path = variable(name)?.replace(/^~(?=$|[\\/])/, () => home);
  return path && resolvePath(Deno.cwd(), path);
}

/** Where OpenClaw looks for its settings, and for plugins. */
function places(): { file: string; extensions: string } {
  const home = pathIn("OPENCLAW_HOME", homeFolder()) ?? homeFolder();
  const state = pathIn("OPENCLAW_STATE_DIR", home);
  const file = pathIn("OPENCLAW_CONFIG_PATH", home) ??
    resolvePath(state ?? `${home}/.openclaw`, "openclaw.json");
  return { file, extensions: `${state ?? parentOf(file)}/extensions` };
}

function plugin({ executable }: Target): Plugin {
  const { version } = manifest;
  return {
    folder: `${places().extensions}/${ID}`,
    optional: false,
    files: {
      "index.js": moduleText("openclaw", executable),
      "package.json": jsonText({
        name: ID,
        version,
        type: "module",
        openclaw: { extensions: ["./index.js"] },
      }),
      "openclaw.plugin.json": jsonText({
        id: ID,
        description: "Keeps the agent inside its budget and other limits",
        activation: { onStartup: true },
        contracts: { agentToolResultMiddleware: ["openclaw"] },
        // OpenClaw then refuses a misspelt `private`, which would otherwise store everything.
        configSchema: {
          type: "object",
          properties: { private: { type: "boolean" } },
          additionalProperties: false,
        },
      }),
    },
  };
}

/** A list of allowed plugins, if it names others. Making or emptying one changes what else loads. */
function allowList(settings: JsonObject): unknown[] {
  const allowed = asList(asObject(settings.plugins).allow);
  return allowed.some((id) => id !== ID) ? allowed : [];
}

function wantedEntries(_: Target, settings: JsonObject): Entry[] {
  const own = ownSettings(settings);
  const hooks = { ...asObject(own.hooks), allowConversationAccess: true };
  return [
    { path: OWN, value: { ...own, enabled: true, hooks } },
    ...allowList(settings).length > 0 ? [{ path: [...ALLOWED, LIST_END], value: ID }] : [],
  ];
}

function ownEntries(settings: JsonObject): Entry[] {
  const value = asObject(asObject(settings.plugins).entries)[ID];
  return [
    ...value === undefined ? [] : [{ path: OWN, value }],
    ...allowList(settings).flatMap((id, at) =>
      id === ID ? [{ path: [...ALLOWED, at], value: ID }] : []
    ),
  ];
}

function obstacles(file: string): Finding[] {
  const settings = readSettings(file);
  const [plugins, own] = [asObject(settings.plugins), ownSettings(settings)];
  const hooks = asObject(own.hooks);
  const switches = {
    "plugins.enabled": plugins.enabled === false,
    "plugins.deny": asList(plugins.deny).includes(ID),
    "plugins.entries.hookkit.enabled": own.enabled !== true,
    "plugins.entries.hookkit.hooks.allowConversationAccess": !hooks.allowConversationAccess,
    "plugins.entries.hookkit.hooks.allowPromptInjection": hooks.allowPromptInjection === false,
  };
  return Object.entries(switches).filter(([, isOff]) => isOff).map(([name]) =>
    broken(`"${name}" in ${file} keeps hookkit from acting`, "Change that setting")
  );
}

function diagnose(): Finding[] {
  if (asObject(ownSettings(readSettings(places().file)).config).private !== true) return [];
  return [warning(
    "Private mode is asked for, so every turn that cannot be kept private is refused",
    "Use the set-up in hookkit's docs/openclaw.md, or remove plugins.entries.hookkit.config.private",
  )];
}

export const openclawInstaller: Installer = {
  host: "openclaw",
  title: "OpenClaw",
  scopes: ["user"],
  settingsFile: () => places().file,
  shell: systemShell,
  wantedEntries,
  ownEntries,
  plugin,
  nextStep: "restart the OpenClaw gateway if it is running",
  obstacles,
  diagnose,
};
