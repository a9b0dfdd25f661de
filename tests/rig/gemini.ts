// The real Gemini CLI, at a pinned version, in a scratch world and against the scripted model.
import { existsSync } from "node:fs";
import { pinnedPackage } from "../../tools/cache.ts";
import type { Model } from "./model.ts";
import type { World } from "./world.ts";

export const NEWEST = "0.72.0";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

/** Puts `gemini` on the world's PATH, as npm does, and gives its command line and environment. */
export async function provideGemini(world: World, model: Model) {
  const modules = await pinnedPackage(`@google/gemini-cli@${NEWEST}`);
  if (!existsSync(`${world.bin}/node`)) world.provide("node");
  if (!existsSync(`${world.bin}/gemini`)) {
    Deno.symlinkSync(`${modules}/.bin/gemini`, `${world.bin}/gemini`);
  }
  const file = `${world.home}/.gemini/settings.json`;
  world.write(file, { ...existsSync(file) && JSON.parse(world.read(file)), ...SETTINGS });
  return {
    // With a model named, the client makes no side request to choose one.
    command: [`${world.bin}/gemini`, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
    env: {
      GEMINI_API_KEY: "not-a-real-key",
      GOOGLE_GEMINI_BASE_URL: model.url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    },
  };
}

/** Runs one prompt headless. */
export async function runGemini(
  world: World,
  model: Model,
  prompt: string,
  options: { args?: string[]; env?: Record<string, string> } = {},
) {
  const { command, env } = await provideGemini(world, model);
  const { code, stdout, stderr } = await world.run(
    [...command, ...options.args ?? [], "-o", "json", "-p", prompt],
    { env: { ...env, ...options.env } },
  );
  if (code !== 0) throw new Error(`Gemini CLI ended ${code}: ${stdout}${stderr}`);
  return {
    stdout,
    stderr,
    sessionId: JSON.parse(stdout).session_id,
    hookErrors: stderr.match(/^.*\bhook.*\b(failed|error)\b.*/gim) ?? [],
  };
}
