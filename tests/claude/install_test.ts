import { assertEquals, assertStringIncludes } from "@std/assert";
import { cpSync } from "node:fs";
import { EVENTS } from "../../hooks/hosts/claude/install.ts";
import { EXECUTABLE } from "../../tools/build.ts";
import { ROOT } from "../../tools/shell.ts";
import { claudePath, NEWEST, runClaude } from "../rig/claude.ts";
import { fanOut } from "../rig/fan_out.ts";
import { installCopy, releasedConfigs, replaceWithScript } from "../rig/install.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly } from "./routes.ts";

const OLDER = ["2.1.161", "2.1.287"];
const ONE_TURN = ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"];

/** Turns a copy of hookkit into a script that logs the event. */
function logCalls(world, path: string): void {
  const event = `sed -n 's/.*"hook_event_name":"\\([A-Za-z]*\\)".*/\\1/p'`;
  replaceWithScript(path, `echo "$(${event})" >> '${world.root}/calls'`);
  world.write("../calls", "");
}
const callsIn = (world) => world.read("../calls").split("\n").filter(Boolean);
const removePlugin = (world) => world.run(["rm", "-rf", `${world.home}/.claude/skills`]);

/** Installs another copy, which from then on only logs. The plugin would skip it. */
async function installLogger(world, scope: string): Promise<void> {
  const copy = await installCopy(world, `My Tools/${scope}'s $é/hookkit`, "--scope", scope);
  await removePlugin(world);
  logCalls(world, copy);
}

Deno.test("Claude Code calls the installed command on every event", async () => {
  using world = createWorld();
  await installLogger(world, "user");
  world.write(".claude/commands/go.md", "Fan out.");
  await using model = startModel(fanOut({ workers: 1, requests: 2 }).script);
  assertEquals((await runClaude(world, model, "/go")).hookErrors, []);
  assertEquals(new Set(callsIn(world)), new Set(EVENTS.map(({ name }) => name)));
});

for (const scope of ["user", "project"]) {
  Deno.test(`a team config of version 0.1.0 stands down for a ${scope} install`, async () => {
    using world = createWorld();
    world.write(".claude/settings.json", releasedConfigs().team);
    logCalls(world, `${world.bin}/hookkit`);
    await installLogger(world, scope);
    await using model = startModel(() => {});
    await runClaude(world, model, "Hello");
    assertEquals(callsIn(world), ONE_TURN);
  });
}

/** Adds the plugin from a copy of the checkout's files, as a marketplace. */
async function addFromMarketplace(world): Promise<void> {
  const copy = `${world.root}/marketplace`;
  for (const name of [".claude-plugin", "hooks"]) {
    cpSync(`${ROOT}/${name}`, `${copy}/${name}`, { recursive: true });
  }
  const command = [await claudePath(), "plugin", "install", "hookkit", "--marketplace", copy];
  const { code, stderr } = await world.run(command);
  assertEquals(code, 0, stderr);
}

const CONFIGS = {
  async user(world) {
    await world.ok(["install"]);
    await removePlugin(world);
  },
  project: (world) => world.ok(["install", "--scope", "project"]),
  team: (world) => world.ok(["install", "--scope", "team"]),
  "by hand": (world) => world.write("../home/.claude/settings.json", releasedConfigs().byHand),
  "user with plugin": (world) => world.ok(["install"]),
  marketplace: addFromMarketplace,
  "off PATH"(world) {
    Deno.mkdirSync(`${world.home}/.local/bin`, { recursive: true });
    Deno.renameSync(`${world.bin}/hookkit`, `${world.home}/.local/bin/hookkit`);
  },
};

const TOGETHER = [
  { configs: ["user", "project", "team"] },
  { configs: ["by hand", "team"] },
  { configs: ["user", "project", "team"], args: ["--setting-sources", "project"] },
  { configs: ["user", "project"], args: ["--setting-sources", "local"] },
  { configs: ["marketplace", "off PATH"], inProcess: true },
  { configs: ["user with plugin", "marketplace", "team"], inProcess: true },
  { configs: ["user", "marketplace", "team"], version: OLDER[0] },
];

for (const { configs, args = [], version, inProcess = false } of TOGETHER) {
  const name = [configs.join(" + "), ...args, version ?? NEWEST].join(" ");
  Deno.test(`${name} cuts a result once, and counts each request once`, async () => {
    using world = createWorld();
    for (const config of configs) await CONFIGS[config](world);
    world.write(".hookkit.jsonc", { truncate: { maxChars: 2000 }, budget: { tokens: "1m" } });
    const call = { name: "Bash", input: { command: "seq 4000" } };
    await using model = startModel(({ number }) => number === 1 ? { calls: [call] } : undefined);
    const { hookErrors, sessionId } = await runClaude(world, model, "Count", { args, version });
    assertEquals(hookErrors, []);
    assertEquals(world.read(`${world.state}/log.jsonl`).match(/"did":"cut"/g).length, 1);
    assertRanCleanly(world, inProcess ? "in process" : "command hooks");
    const env = { CLAUDE_CODE_SESSION_ID: sessionId };
    const { stdout } = await world.run([EXECUTABLE, "budget", "status", "--json"], { env });
    assertEquals(JSON.parse(stdout).spent, model.totals().total);
  });
}

Deno.test("with no hookkit, a team's config is silent and the plugin says how to get one", async () => {
  using world = createWorld();
  await CONFIGS.team(world);
  await addFromMarketplace(world);
  assertStringIncludes(await world.ok(["doctor"]), "The marketplace's plugin");
  Deno.removeSync(`${world.bin}/hookkit`);
  await using model = startModel(() => {});
  const { hookErrors, systemMessages, result } = await runClaude(world, model, "Hello");
  assertEquals([hookErrors, result], [[], "Done."]);
  assertEquals(systemMessages.filter((line) => line.includes("npm install -g")).length, 1);
});

Deno.test("doctor reports the version that ran, its route, and the one on PATH", async () => {
  using world = createWorld();
  Deno.symlinkSync(await claudePath(NEWEST), `${world.bin}/claude`);
  await world.ok(["install"]);
  await using model = startModel(() => {});
  await runClaude(world, model, "Hello", { version: "2.1.161" });
  const report = await world.ok(["doctor"]);
  assertStringIncludes(report, `Claude Code ${NEWEST} is on PATH`);
  assertStringIncludes(report, "version 2.1.161, through command hooks");
  await runClaude(world, model, "Hello");
  const later = await world.ok(["doctor"]);
  assertStringIncludes(later, `version ${NEWEST}, in process`);
  assertStringIncludes(later, "No faults");
});

for (const version of [...OLDER, NEWEST]) {
  Deno.test(`Claude Code ${version} starts with the plugin and reports no error`, async () => {
    using world = createWorld();
    await world.ok(["install"]);
    await using model = startModel(() => {});
    const args = ["--debug-file", `${world.root}/debug`];
    const { events, hookErrors, stderr } = await runClaude(world, model, "Hello", {
      version,
      args,
    });
    const init = events.find(({ subtype }) => subtype === "init");
    const logged = world.read("../debug").match(/\[(ERROR|WARN)\].*hookkit[@/:].*/g);
    assertEquals([hookErrors, stderr, init.plugin_errors, logged], [[], "", undefined, null]);
    assertStringIncludes(await world.ok(["doctor"]), `version ${version}, `);
    assertEquals(init.plugins.filter(({ name }) => name === "hookkit").length, 1);
  });
}
