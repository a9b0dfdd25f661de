import { asList, asObject, type JsonObject } from "../../../lib/json.ts";

/** The version on which a test shows that a private turn leaves nothing behind. */
const PROVEN_VERSION = "2026.9.6";
const RECORDERS = /^OPENCLAW_.*(DEBUG|TRACE|DIAGNOSTICS|RAW_STREAM|PAYLOAD_LOG|LOG_LEVEL)/;

/** The tools that the same test uses. Others, such as `exec`, can be recorded as tasks. */
export const PRIVATE_TOOLS = ["read", "ls", "write", "edit"];

/** How OpenClaw is running. */
export interface SetUp {
  version: string;
  isLocalAgent: boolean;
  env: Record<string, string | undefined>;
  config: JsonObject;
}

/** The ways in which a set-up differs from the one where private mode is known to hold. */
export function privacyObstacles({ version, isLocalAgent, env, config }: SetUp): string[] {
  const plugins = asObject(config.plugins);
  const { memory = "none", contextEngine = "legacy" } = asObject(plugins.slots);
  const isAlone = asList(plugins.allow).join() === "hookkit" && contextEngine === "legacy" &&
    (memory === "none" || memory === "memory-core");
  const recorders = Object.keys(env).filter((name) => RECORDERS.test(name) && env[name]);
  return [
    !isLocalAgent && "the gateway keeps its own copies: use openclaw agent --local",
    version !== PROVEN_VERSION && `it is proven on OpenClaw ${PROVEN_VERSION}, not on ${version}`,
    env.OPENCLAW_TRAJECTORY !== "0" && "each run is recorded: set OPENCLAW_TRAJECTORY=0",
    asObject(config.logging).level !== "silent" &&
    'the log file takes tool arguments: set logging.level to "silent"',
    config.diagnostics !== undefined && "diagnostics may record a run: remove that setting",
    !isAlone &&
    'other plugins may keep copies: set plugins.allow to ["hookkit"], with no plugins.slots',
    ...recorders.map((name) => `${name} may record a run: unset it`),
  ].filter((cause) => cause !== false);
}

/** Without this permission OpenClaw withholds the hooks at the start and the end of a run. */
export function seesConversation(config: JsonObject): boolean {
  return asObject(ownSettings(config).hooks).allowConversationAccess === true;
}

/** What `openclaw.json` says about the plugin. */
export function ownSettings(config: JsonObject): JsonObject {
  return asObject(asObject(asObject(config.plugins).entries).hookkit);
}
