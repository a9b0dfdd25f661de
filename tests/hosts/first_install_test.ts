// The two ways to get hookkit, each followed to a guarded run of the real Claude Code.
import { assert, assertEquals } from "@std/assert";
import process from "node:process";
import { ROOT, run } from "../../tools/shell.ts";
import { cacheFolder } from "../../tools/cache.ts";
import { runClaude } from "../rig/claude.ts";
import { DOWNLOAD_TOOLS, serveFolder } from "../rig/downloads.ts";
import { fanOut } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";

const CEILING = 150_000;

async function succeed(world, command, options = {}) {
  const { code, stdout, stderr } = await world.run(command, options);
  assertEquals(code, 0, stdout + stderr);
  return stdout;
}

/** Clones the last commit and runs a task there, in the world's home but with our downloads. */
async function runInClone(world, task, env = {}) {
  const cwd = `${world.root}/clone`;
  await run(["git", "clone", "-q", ROOT, cwd]);
  const { denoDir } = JSON.parse(await run([Deno.execPath(), "info", "--json"]));
  const downloads = {
    DENO_DIR: denoDir,
    HOOKKIT_DEV_CACHE: cacheFolder(),
    HOOKKIT_STD: Deno.env.get("HOOKKIT_STD"),
  };
  await succeed(world, [Deno.execPath(), "task", ...task], { cwd, env: { ...downloads, ...env } });
  return cwd;
}

/** A world whose only hookkit is the one that gets installed. */
function emptyWorld() {
  const world = createWorld();
  world.provide(...DOWNLOAD_TOOLS);
  Deno.removeSync(`${world.bin}/hookkit`);
  Deno.symlinkSync(`${world.home}/.local/bin/hookkit`, `${world.bin}/hookkit`);
  return world;
}

async function assertGuards(world) {
  await world.ok(["budget", "start", String(CEILING)]);
  const plan = fanOut({ workers: 4 });
  await using model = startModel(plan.script);
  const { hookErrors } = await runClaude(world, model, "Fan out.");
  const { spent } = await world.json(["budget", "status", "--json"]);
  assertEquals(hookErrors, []);
  assertEquals(spent, model.totals().total);
  assert(spent <= CEILING * 1.15, `spent ${spent}`);
  assertEquals(plan.reported(), ["w1", "w2", "w3", "w4"]);
}

Deno.test("an install from a clone guards Claude Code after the clone is deleted", async () => {
  using world = emptyWorld();
  Deno.removeSync(await runInClone(world, ["install"]), { recursive: true });
  await assertGuards(world);
});

Deno.test("an install from a release archive guards Claude Code", async () => {
  using world = emptyWorld();
  const published = `${world.root}/published`;
  await using server = serveFolder(published);
  const target = `${process.platform.replace("darwin", "macos")}-${process.arch}`;
  const clone = await runInClone(world, ["release", target], { HOOKKIT_RELEASE_URL: server.url });
  Deno.renameSync(`${clone}/dist/release`, published);
  Deno.removeSync(clone, { recursive: true });
  await succeed(world, ["sh", "-c", `curl -fsS ${server.url}/install.sh | sh`]);
  await world.ok(["install"]);
  await assertGuards(world);
});
