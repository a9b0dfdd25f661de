import { assertEquals, assertStringIncludes } from "@std/assert";
import { EVENTS } from "../../hooks/hosts/claude/install.ts";
import { claudePath, NEWEST, runClaude } from "../rig/claude.ts";
import { fanOut } from "../rig/fan_out.ts";
import { copyExecutable, documentedConfigs, replaceWithScript } from "../rig/install.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";

const VERSIONS = ["2.1.161", "2.1.163", "2.1.287", NEWEST];

/** Turns a copy of hookkit into a script that logs its name and the event. */
function logCalls(world, path: string, name: string): void {
  const event = `sed -n 's/.*"hook_event_name":"\\([A-Za-z]*\\)".*/\\1/p'`;
  replaceWithScript(path, `echo "${name} $(${event})" >> '${world.root}/calls'`);
  world.write("../calls", "");
}
const callsIn = (world) => world.read("../calls").split("\n").filter(Boolean);

/** Installs another copy, which from then on only logs. The plugin would skip it. */
async function installLogger(world, scope: string): Promise<void> {
  const copy = copyExecutable(world, `My Tools/${scope}'s $é/hookkit`);
  assertEquals((await world.run([copy, "install", "--scope", scope])).code, 0);
  await world.run(["rm", "-rf", `${world.home}/.claude/skills`]);
  logCalls(world, copy, scope);
}

for (const version of VERSIONS) {
  Deno.test(`Claude Code ${version} calls the installed command on every event`, async () => {
    using world = createWorld();
    await installLogger(world, "user");
    world.write(".claude/commands/go.md", "Fan out.");
    await using model = startModel(fanOut({ workers: 1, requests: 2 }).script);
    const { hookErrors } = await runClaude(world, model, "/go", { version });
    assertEquals(hookErrors, []);
    assertEquals(new Set(callsIn(world)), new Set(EVENTS.map(({ name }) => `user ${name}`)));
  });
}

const TOGETHER = [
  { scopes: ["user", "project", "team"], acts: "user" },
  { scopes: ["project", "team"], acts: "project" },
  { scopes: ["by hand", "team"], acts: "path" },
  { scopes: ["team"], acts: "path" },
  { scopes: ["team", "no hookkit"] },
];
const ONE_TURN = ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"];

for (const version of [VERSIONS[0], NEWEST]) {
  for (const { scopes, acts } of TOGETHER) {
    Deno.test(`${scopes.join(" + ")} acts ${acts ? "once" : "never"} on ${version}`, async () => {
      using world = createWorld();
      logCalls(world, `${world.bin}/hookkit`, "path");
      const { byHand, team } = documentedConfigs();
      for (const scope of scopes) {
        if (scope === "team") world.write(".claude/settings.json", team);
        else if (scope === "by hand") world.write("../home/.claude/settings.json", byHand);
        else if (scope === "no hookkit") Deno.removeSync(`${world.bin}/hookkit`);
        else await installLogger(world, scope);
      }
      await using model = startModel(() => {});
      const { hookErrors } = await runClaude(world, model, "Hello", { version });
      assertEquals(hookErrors, []);
      assertEquals(callsIn(world), acts ? ONE_TURN.map((event) => `${acts} ${event}`) : []);
    });
  }

  Deno.test(`project + team acts once in a worktree on ${version}`, async () => {
    using world = createWorld();
    world.write(".claude/settings.json", documentedConfigs().team);
    const commit = "git -c user.name=test -c user.email=test@example.com commit -m first";
    await world.run(["sh", "-c", `git init && git add . && ${commit} && git worktree add ../tree`]);
    await installLogger(world, "project");
    logCalls(world, `${world.bin}/hookkit`, "path");
    await using model = startModel(() => {});
    await runClaude(world, model, "Hello", { version, cwd: `${world.root}/tree` });
    const acts = version === NEWEST ? "project" : "path";
    assertEquals(callsIn(world), ONE_TURN.map((event) => `${acts} ${event}`));
  });
}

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

for (const version of VERSIONS) {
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
    assertEquals(init.plugins.filter(({ name }) => name === "hookkit").length, 1);
  });
}
