import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { EVENTS } from "../../hooks/hosts/claude/install.ts";
import { EXECUTABLE } from "../../tools/build.ts";
import { HOOKS_FILE, marketplaceHooks } from "../../tools/marketplace.ts";
import { tree } from "../rig/install.ts";
import { createWorld } from "../rig/world.ts";

const PLUGIN = "../home/.claude/skills/hookkit";
const MODULE = `${PLUGIN}/hooks/register.js`;

Deno.test("install writes the plugin, which knows where the executable is", async () => {
  using world = createWorld();
  await world.ok(["install"]);
  const firstLine = `const HOOKKIT_EXECUTABLE = ${JSON.stringify(EXECUTABLE)};\n`;
  assert(world.read(MODULE).startsWith(firstLine));
  assertEquals(JSON.parse(world.read(`${PLUGIN}/.claude-plugin/plugin.json`)).name, "hookkit");
  assertEquals(JSON.parse(world.read(`${PLUGIN}/hooks/hooks.json`)).modules, ["./register.js"]);
});

Deno.test("doctor notices a stale module, and install replaces it", async () => {
  using world = createWorld();
  await world.ok(["install"]);
  const current = world.read(MODULE);
  world.write(MODULE, "// older");
  assertStringIncludes(await world.ok(["doctor"]), "is stale");
  await world.ok(["install"]);
  assertStringIncludes(await world.ok(["doctor"]), "is up to date");
  assertEquals(world.read(MODULE), current);
});

Deno.test("a skills/hookkit folder that is not ours is never written or removed", async () => {
  using world = createWorld();
  world.write(MODULE, "mine");
  const before = tree(world.home);
  const { code, stderr } = await world.hookkit(["install"]);
  assertEquals(code, 0);
  assertStringIncludes(stderr, "is not hookkit's");
  await world.ok(["uninstall"]);
  assertEquals([tree(world.home), world.read(MODULE)], [before, "mine"]);
});

Deno.test("uninstall keeps other skills, and what the user put beside the plugin", async () => {
  using world = createWorld();
  await world.ok(["install"]);
  world.write(`${PLUGIN}/notes.md`, "mine");
  world.write(`${PLUGIN}/../other/SKILL.md`, "mine");
  await world.ok(["uninstall"]);
  const left = ["hookkit", "hookkit/notes.md", "other", "other/SKILL.md"];
  assertEquals(tree(`${world.home}/.claude/skills`), left);
});

Deno.test("uninstalling from a project leaves the user's plugin", async () => {
  using world = createWorld();
  await world.ok(["install"]);
  const before = tree(world.home);
  await world.ok(["install", "--scope", "project"]);
  await world.ok(["uninstall", "--scope", "project"]);
  assertEquals(tree(world.home), before);
});

Deno.test("the module, which must spell them out, hooks the same events and tools", async () => {
  using world = createWorld();
  await world.ok(["install"]);
  const source = world.read(`${world.home}/.claude/skills/hookkit/hooks/register.js`);
  const hooked = [...source.matchAll(/"classic\.(\w+)"(?:,\{tool:(\[.*?\]))?/g)]
    .map(([, name, tools]) => `${name} ${tools && JSON.parse(tools).join("|")}`);
  // Command hooks see a failed call in PostToolBatch, and they alone take a session's end.
  const expected = [...EVENTS, { name: "PostToolUseFailure" }].filter(({ name }) =>
    name !== "SessionEnd"
  );
  assertEquals(hooked.sort(), expected.map(({ name, matcher }) => `${name} ${matcher}`).sort());
});

Deno.test("the marketplace's hooks are those that `deno task marketplace` writes", () => {
  assertEquals(JSON.parse(Deno.readTextFileSync(HOOKS_FILE)), JSON.parse(marketplaceHooks()));
});
