// Each way to get hookkit, from the last commit: it upgrades an install of version 0.1.0, holds a
// dollar budget on the real Claude Code, and uninstalls to the original bytes.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { cacheFolder } from "../../tools/cache.ts";
import { ROOT, run } from "../../tools/shell.ts";
import { runClaude, startClaude } from "../rig/claude.ts";
import { DOWNLOAD_TOOLS, serveFolder } from "../rig/downloads.ts";
import { fanOut } from "../rig/fan_out.ts";
import { replaceWithScript } from "../rig/install.ts";
import { startModel } from "../rig/model.ts";
import { createWorld, locate } from "../rig/world.ts";

const RELEASED = "456434f";
const CEILING_USD = 2;
const PLATFORM = `${process.platform}-${process.arch}`;
const ORIGINALS = {
  "../home/.claude/settings.json": '{\r\n\t"theme": "dark"\r\n}',
  "../home/.codex/hooks.json": '{"description":"mine"}\n',
};

/** Builds run in a world's home, but with our downloads. */
const DOWNLOADS = {
  DENO_DIR: JSON.parse(await run([Deno.execPath(), "info", "--json"])).denoDir,
  HOOKKIT_DEV_CACHE: cacheFolder(),
  HOOKKIT_STD: Deno.env.get("HOOKKIT_STD"),
};

async function succeed(world, command, options = {}) {
  const { code, stdout, stderr } = await world.run(command, options);
  assertEquals(code, 0, stdout + stderr);
  return stdout;
}

/** Runs a task in a new clone of a commit, and gives the clone's folder. */
async function runInClone(world, commit, task, env = {}) {
  const cwd = `${world.root}/clone-${commit}`;
  await run(["git", "clone", "-q", ROOT, cwd]);
  await run(["git", "checkout", "-q", commit], { cwd });
  await succeed(world, [Deno.execPath(), "task", ...task], { cwd, env: { ...DOWNLOADS, ...env } });
  return cwd;
}

/** A world with npm, whose only hookkit is the one that gets installed. */
function emptyWorld() {
  const world = createWorld();
  world.provide(...DOWNLOAD_TOOLS, "node", "npm");
  Deno.removeSync(`${world.bin}/hookkit`);
  Object.assign(world.env, {
    PATH: `${world.root}/npm/bin:${world.home}/.local/bin:${world.bin}`,
    npm_config_prefix: `${world.root}/npm`,
    npm_config_offline: "true",
  });
  return world;
}

const hookkit = (world, ...args) => succeed(world, ["sh", "-c", 'hookkit "$@"', "sh", ...args]);

async function assertHoldsBudget(world) {
  await hookkit(world, "budget", "start", `${CEILING_USD}usd`);
  const delayMs = (worker) => worker * 15;
  const plan = fanOut({ workers: 8, requests: 12, firstTokens: 20_000, growth: 6000, delayMs });
  await using model = startModel(plan.script);
  const { hookErrors, events } = await runClaude(world, model, "Fan out.");
  const paid = events.findLast(({ type }) => type === "result").total_cost_usd;
  const { spent } = JSON.parse(await hookkit(world, "budget", "status", "--json"));
  assertEquals(hookErrors, []);
  assertEquals(spent.toFixed(4), paid.toFixed(4));
  assert(paid > CEILING_USD / 2 && paid <= CEILING_USD * 1.1, `paid ${paid}`);
  assertEquals(plan.reported(), plan.started());
}

Deno.test("each way to get hookkit", async (test) => {
  using builder = emptyWorld();
  await using server = serveFolder(`${builder.root}/clone-HEAD/dist/release`);
  const target = PLATFORM.replace("darwin", "macos");
  const built = await runInClone(builder, "HEAD", ["release", target], {
    HOOKKIT_RELEASE_URL: server.url,
  });
  const old = `${await runInClone(builder, RELEASED, ["build"])}/dist/hookkit`;
  const packages = ["cli", `cli-${PLATFORM}`].map((name) =>
    `${built}/dist/npm/hookkit-${name}.tgz`
  );

  const ways = {
    "the release archive": (world) =>
      succeed(world, ["sh", "-c", `curl -fsS ${server.url}/install.sh | sh`]),
    async "the npm packages"(world) {
      await succeed(world, [locate("npm"), "install", "-g", ...packages]);
      // With no Node, only the executable itself can answer.
      Deno.removeSync(`${world.bin}/node`);
    },
    async "npx"(world) {
      const flags = packages.map((file) => `--package=${file}`);
      const npx = [locate("npx"), "--yes", "--ignore-scripts", ...flags, "hookkit", "install"];
      await succeed(world, npx);
      Deno.removeSync(`${world.home}/.npm`, { recursive: true });
    },
    async "a git URL"(world) {
      // The registry is out of reach, so the build gets our Deno in place of the one npx fetches.
      replaceWithScript(`${world.bin}/npx`, `shift 3; exec '${Deno.execPath()}' "$@"`);
      await succeed(world, [locate("npm"), "install", "-g", `git+file://${built}`], {
        env: DOWNLOADS,
      });
    },
  };

  function installReleased(world) {
    const installed = `${world.home}/.local/bin/hookkit`;
    Deno.mkdirSync(dirname(installed), { recursive: true });
    Deno.copyFileSync(old, installed);
    return Promise.all(
      ["claude", "codex"].map((host) => hookkit(world, "install", "--host", host)),
    );
  }

  await test.step("a session that is open during the upgrade goes on, and is counted", async () => {
    using world = emptyWorld();
    await installReleased(world);
    await hookkit(world, "budget", "start", "1m");
    const approved = world.read("../home/.codex/hooks.json");
    await using model = startModel(() => ({ usage: { input: 30_000 } }));
    await using session = await startClaude(world, model);
    await session.send("Before.");
    await ways["the release archive"](world);
    await hookkit(world, "install");
    await session.send("After.");
    assertEquals((await session.end()).hookErrors, []);
    const { spent } = JSON.parse(await hookkit(world, "budget", "status", "--json"));
    assertEquals(spent, model.totals().total);
    assertEquals(world.read("../home/.codex/hooks.json"), approved);
  });

  for (const [name, get] of Object.entries(ways)) {
    await test.step(`${name} upgrades, holds a budget and uninstalls`, async () => {
      using world = emptyWorld();
      for (const [file, text] of Object.entries(ORIGINALS)) world.write(file, text);
      await installReleased(world);

      await get(world);
      assertStringIncludes(await hookkit(world, "install"), "installed for Codex");
      const settings = world.read(Object.keys(ORIGINALS)[0]);
      const [, called] = /exec '(.*?)' hook/.exec(settings);
      assert(Deno.statSync(called).size > 10e6, `${called} is a launcher`);
      await assertHoldsBudget(world);
      assertStringIncludes(await hookkit(world, "doctor", "--host", "claude"), "in process");

      for (const host of ["claude", "codex"]) await hookkit(world, "uninstall", "--host", host);
      for (const [file, text] of Object.entries(ORIGINALS)) assertEquals(world.read(file), text);
      assert(!existsSync(`${world.home}/.claude/skills`));
    });
  }
});

Deno.test("`deno task install` guards Claude Code after its clone is deleted", async () => {
  using world = emptyWorld();
  Deno.removeSync(await runInClone(world, "HEAD", ["install"]), { recursive: true });
  await assertHoldsBudget(world);
});
