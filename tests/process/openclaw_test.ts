import { assertEquals, assertStringIncludes } from "@std/assert";
import { installCopy, tree } from "../rig/install.ts";
import { createWorld } from "../rig/world.ts";

const HOST = ["--host", "openclaw"];
const SETTINGS = "../home/.openclaw/openclaw.json";
const OWN = { enabled: true, hooks: { allowConversationAccess: true } };

const ALLOW_LISTS = {
  "no list of allowed plugins": [undefined, undefined],
  "an empty list, which allows all": [[], []],
  "a list of others": [["slack"], ["slack", "hookkit"]],
  "a list of hookkit alone": [["hookkit"], ["hookkit"]],
};

for (const [name, [before, allow]] of Object.entries(ALLOW_LISTS)) {
  Deno.test(`OpenClaw: install and uninstall let the same plugins load, with ${name}`, async () => {
    using world = createWorld();
    const original = JSON.stringify(
      { plugins: { allow: before, entries: { slack: {} } } },
      null,
      2,
    );
    world.write(SETTINGS, original);
    await world.ok(["install", ...HOST]);
    const { plugins } = JSON.parse(world.read(SETTINGS));
    assertEquals([plugins.allow, plugins.entries], [allow, { slack: {}, hookkit: OWN }]);
    assertStringIncludes(await world.ok(["install", ...HOST]), "already installed");
    assertStringIncludes(await world.ok(["doctor", ...HOST]), "is up to date");
    await world.ok(["uninstall", ...HOST]);
    assertEquals(world.read(SETTINGS), original);
    assertEquals(tree(world.home), [".openclaw", ".openclaw/openclaw.json"]);
  });
}

Deno.test("OpenClaw: install keeps private mode, and doctor says what it means", async () => {
  using world = createWorld();
  const config = { private: true };
  world.write(SETTINGS, { plugins: { entries: { hookkit: { config } } } });
  await world.ok(["install", ...HOST]);
  assertEquals(JSON.parse(world.read(SETTINGS)).plugins.entries.hookkit, { config, ...OWN });
  assertStringIncludes(await world.ok(["doctor", ...HOST]), "Private mode is asked for");
});

const PLACES = [
  [{ OPENCLAW_STATE_DIR: "~/state" }, "state/openclaw.json", "state"],
  [{ OPENCLAW_CONFIG_PATH: "~/a/b.json" }, "a/b.json", "a"],
  [{ OPENCLAW_CONFIG_PATH: "~/b.json", OPENCLAW_STATE_DIR: "~/state" }, "b.json", "state"],
  [{ OPENCLAW_HOME: "~/svc" }, "svc/.openclaw/openclaw.json", "svc/.openclaw"],
] as const;

for (const [env, file, folder] of PLACES) {
  Deno.test(`OpenClaw: install follows ${Object.keys(env).join(" and ")}`, async () => {
    using world = createWorld({ env });
    await world.ok(["install", ...HOST]);
    assertStringIncludes(world.read(`${world.home}/${file}`), "hookkit");
    const plugin = `${world.home}/${folder}/extensions/hookkit`;
    assertStringIncludes(world.read(`${plugin}/index.js`), "HOOKKIT_EXECUTABLE");
  });
}

const SWITCHES = {
  "plugins.enabled": { enabled: false },
  "plugins.deny": { deny: ["hookkit"] },
  "hookkit.enabled": { entries: { hookkit: { ...OWN, enabled: false } } },
  "allowConversationAccess": { entries: { hookkit: { enabled: true } } },
  "allowPromptInjection": {
    entries: { hookkit: { ...OWN, hooks: { allowPromptInjection: false } } },
  },
};

for (const [name, plugins] of Object.entries(SWITCHES)) {
  Deno.test(`OpenClaw: doctor names ${name} when it keeps hookkit from acting`, async () => {
    using world = createWorld();
    await world.ok(["install", ...HOST]);
    world.write(SETTINGS, { plugins: { entries: { hookkit: OWN }, ...plugins } });
    const { code, stdout } = await world.hookkit(["doctor", ...HOST]);
    assertEquals(code, 1);
    assertStringIncludes(stdout, `${name}" in `);
  });
}

Deno.test("OpenClaw: doctor fails when the plugin's executable is gone", async () => {
  using world = createWorld();
  const copy = await installCopy(world, "old/hookkit", ...HOST);
  Deno.removeSync(copy);
  const { code, stdout } = await world.hookkit(["doctor"]);
  assertEquals(code, 1);
  assertStringIncludes(stdout, `calls ${copy}, which is gone`);
});
