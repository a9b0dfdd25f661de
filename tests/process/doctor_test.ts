import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { installCopy, releasedConfigs, replaceWithScript, tree } from "../rig/install.ts";
import { createWorld } from "../rig/world.ts";

const SETTINGS = "../home/.claude/settings.json";

/** A world whose only `claude` is a script that prints a version. */
function worldWithClaude(version = "2.1.358") {
  const world = createWorld();
  replaceWithScript(`${world.bin}/claude`, `echo '${version} (Claude Code)'`);
  return world;
}

async function doctor(world, options = {}) {
  const { code, stdout } = await world.hookkit(["doctor", "--json"], options);
  const { ok, findings } = JSON.parse(stdout);
  assertEquals(code, ok ? 0 : 1);
  const at = (level) =>
    findings.filter((finding) => finding.level === level)
      .map(({ text, fix }) => `${text} | ${fix}`).join("\n");
  return { code, ok: at("ok"), warning: at("warning"), broken: at("broken") };
}

function editSettings(world, edit) {
  const settings = JSON.parse(world.read(SETTINGS));
  edit(settings);
  world.write(SETTINGS, settings);
}

const HEALTHY = {
  "a user install": (world) => world.ok(["install"]),
  "a project install": (world) => world.ok(["install", "--scope", "project"]),
  "a hand-written config": (world) => world.write(SETTINGS, releasedConfigs().byHand),
  "a team's config": (world) => world.ok(["install", "--scope", "team"]),
};

for (const [name, setUp] of Object.entries(HEALTHY)) {
  Deno.test(`doctor runs the command of ${name}, and leaves no trace`, async () => {
    using world = worldWithClaude();
    await setUp(world);
    const before = tree(world.home);
    const { broken, ok } = await doctor(world);
    assertEquals([broken, tree(world.home)], ["", before]);
    assertStringIncludes(ok, "runs and answers");
  });
}

const BROKEN = [
  ["no install", /not installed.*\| hookkit install$/, (world) => world.ok(["uninstall"])],
  [
    "an executable that is gone",
    /old\/hookkit, which is gone \| hookkit install$/,
    async (world) => Deno.removeSync(await installCopy(world, "old/hookkit")),
  ],
  [
    "a command that fails",
    /exit code 3. oops/,
    async (world) =>
      replaceWithScript(await installCopy(world, "old/hookkit"), "echo oops >&2; exit 3"),
  ],
  [
    "a command that says nothing",
    /answers "", not \{\}/,
    async (world) => replaceWithScript(await installCopy(world, "old/hookkit"), ""),
  ],
  [
    "a missing event",
    /lacks hooks.Stop \| hookkit install$/,
    (world) => editSettings(world, (settings) => delete settings.hooks.Stop),
  ],
  [
    "damaged settings",
    /not valid JSON at line 1/,
    (world) => world.write(SETTINGS, `}${world.read(SETTINGS)}`),
  ],
  [
    "settings with a comment",
    /not plain JSON/,
    (world) => world.write(SETTINGS, `// mine\n${world.read(SETTINGS)}`),
  ],
  [
    "disableAllHooks in the project",
    /"disableAllHooks" in .*project/,
    (world) => world.write(".claude/settings.json", { disableAllHooks: true }),
  ],
  [
    "HOOKKIT_OFF in the settings",
    /"HOOKKIT_OFF" in/,
    (world) => editSettings(world, (settings) => settings.env = { HOOKKIT_OFF: "1" }),
  ],
  ...Object.entries({
    disableAllHooks: true,
    allowManagedHooksOnly: true,
    strictPluginOnlyCustomization: ["hooks"],
  }).map(([key, value]) => [
    `a policy with ${key}`,
    new RegExp(`"${key}" in .*Ask your administrator`),
    (world) => world.write("../home/.claude/remote-settings.json", { [key]: value }),
  ]),
  [
    "a marketplace plugin that cannot find the program",
    /marketplace's plugin.*cannot find hookkit/,
    (world) => {
      world.write(SETTINGS, { enabledPlugins: { "hookkit@hookkit": true } });
      world.env.PATH = "/nowhere";
    },
  ],
  ["HOOKKIT_OFF in the shell", /unset HOOKKIT_OFF$/, (world) => world.env.HOOKKIT_OFF = "1"],
  ["a config error", /buget/, (world) => world.write(".hookkit.jsonc", { buget: {} })],
  [
    "a state folder that cannot be written",
    /cannot be written.*HOOKKIT_STATE_DIR/,
    (world) => world.env.HOOKKIT_STATE_DIR = `${world.write("a-file", "")}/state`,
  ],
];

for (const [name, expected, damage] of BROKEN) {
  Deno.test(`doctor exits 1 on ${name}, with the fix`, async () => {
    using world = worldWithClaude();
    await world.ok(["install"]);
    await damage(world);
    const { code, broken } = await doctor(world);
    assertEquals(code, 1);
    assertMatch(broken, expected);
  });
}

const WARNINGS = [
  [
    "an older host",
    /Same-turn reminders need Claude Code 2\.1\.163; you have 2\.1\.161/,
    (world) => replaceWithScript(`${world.bin}/claude`, "echo 2.1.161"),
  ],
  ["no host on PATH", /gives no version/, (world) => Deno.removeSync(`${world.bin}/claude`)],
  [
    "a recent fault",
    /Fault 1 of 1/,
    (world) => world.ok(["hook", "--host", "claude"], { stdin: "not JSON" }),
  ],
];

for (const [name, expected, change] of WARNINGS) {
  Deno.test(`doctor warns of ${name}, and exits 0`, async () => {
    using world = worldWithClaude();
    await world.ok(["install"]);
    await change(world);
    const { code, warning } = await doctor(world);
    assertEquals(code, 0);
    assertMatch(warning, expected);
  });
}

Deno.test("doctor does not run a command that came with a repository", async () => {
  using world = worldWithClaude();
  const { team } = releasedConfigs();
  team.hooks.Stop[0].hooks[0].command = "touch ran || exec hookkit hook --host claude";
  world.write(".claude/settings.json", team);
  assertStringIncludes((await doctor(world)).warning, "Not run");
  assert(!tree(world.project).includes("ran"));
});

Deno.test("doctor's plain report puts the fix under the fault", async () => {
  using world = worldWithClaude();
  const { stdout } = await world.hookkit(["doctor"]);
  assertMatch(stdout, /^claude\n {2}broken +hookkit is not installed.*\n +Fix: hookkit install\n/);
});
