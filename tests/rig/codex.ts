// The real Codex CLI, at a pinned version, in a scratch world and against the scripted model.
import { existsSync, rmSync } from "node:fs";
import { pinnedPackage } from "../../tools/cache.ts";
import type { Model } from "./model.ts";
import { until } from "./terminal.ts";
import type { World } from "./world.ts";

export const NEWEST = "0.177.4";

export interface CodexOptions {
  /** One of those in the suite's `pins.json`. */
  version?: string;
  /** What follows `codex exec` and precedes the prompt, such as `resume --last`. */
  args?: string[];
  /** Lines for the top of `config.toml`. */
  config?: string;
  env?: Record<string, string>;
  /** Keeps `config.toml` as it is, and leaves it to the approvals there whether hooks run. */
  needsTrust?: boolean;
}

/** Puts `codex` on the world's PATH, as npm does, and points it at the model. */
export async function provideCodex(world: World, model: Model, options: CodexOptions = {}) {
  const modules = await pinnedPackage(`@openai/codex@${options.version ?? NEWEST}`);
  if (!existsSync(`${world.bin}/node`)) world.provide("node");
  rmSync(`${world.bin}/codex`, { force: true });
  Deno.symlinkSync(`${modules}/.bin/codex`, `${world.bin}/codex`);
  world.write(
    `${world.home}/.codex/config.toml`,
    `${options.config ?? ""}
model_provider = "scripted"
check_for_update_on_startup = false
approval_policy = "never"
analytics.enabled = false
features.plugins = false
features.apps = false
[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
experimental_bearer_token = "not-a-real-key"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(world.project)}]
trust_level = "trusted"
`,
  );
}

/** Approves every hook of the scratch user, as `/hooks` does. */
export async function approveHooks(world: World): Promise<void> {
  const server = world.spawn([`${world.bin}/codex`, "app-server"]);
  const input = server.stdin.getWriter();
  let output = "";
  const reading = server.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => void (output += text) }));
  async function ask(id: string, params: object) {
    await input.write(new TextEncoder().encode(`${JSON.stringify({ id, method: id, params })}\n`));
    const answer = () =>
      output.split("\n").slice(0, -1).map((line) => JSON.parse(line)).find((row) => row.id === id);
    await until(answer);
    return answer().result;
  }
  await ask("initialize", { clientInfo: { name: "test", version: "1" } });
  const { hooks } = (await ask("hooks/list", { cwds: [world.project] })).data[0];
  const value = Object.fromEntries(hooks.map((h) => [h.key, { trusted_hash: h.currentHash }]));
  const edits = [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }];
  await ask("config/batchWrite", { edits });
  await input.close();
  await Promise.all([server.status, server.stderr.text(), reading]);
}

/** Runs one prompt headless, by default with no sandbox. */
export async function runCodex(
  world: World,
  model: Model,
  prompt: string,
  options: CodexOptions = {},
) {
  const { args = [], env, needsTrust, config = "" } = options;
  if (!needsTrust) await provideCodex(world, model, options);
  const flags = [
    ...config.includes("sandbox_mode") ? [] : ["--sandbox=danger-full-access"],
    ...needsTrust ? [] : ["--dangerously-bypass-hook-trust"],
  ];
  const command = [`${world.bin}/codex`, "exec", "--skip-git-repo-check", ...flags, ...args];
  const { code, stdout, stderr } = await world.run([...command, prompt], { env });
  if (code !== 0) throw new Error(`Codex ended ${code}: ${stderr}`);
  const hooks = stderr.match(/^hook: \w+ \w+/gm) ?? [];
  return {
    stdout,
    stderr,
    sessionId: stderr.match(/^session id: (\S+)/m)[1],
    hooks,
    hookErrors: hooks.filter((line) => line.endsWith("Failed")),
  };
}
