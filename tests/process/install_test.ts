import { assertEquals, assertStringIncludes } from "@std/assert";
import { EVENTS } from "../../hooks/hosts/claude/install.ts";
import { parseSettings } from "../../hooks/install/merge.ts";
import {
  installCopy,
  killInstalls,
  releasedConfigs,
  replaceWithScript,
  tree,
} from "../rig/install.ts";
import { createWorld } from "../rig/world.ts";

const SETTINGS = "../home/.claude/settings.json";
const handler = (command) => ({ type: "command", command });
const OTHERS = {
  model: "opus",
  hooks: {
    Stop: [{ hooks: [handler("/opt/hookkit-extras/notify.sh")] }],
    PreToolUse: [{ matcher: "Bash", hooks: [handler("/opt/hookkit/lint hook --host claude")] }],
  },
};
const pretty = (value, indent: number | string = 2) => `${JSON.stringify(value, null, indent)}\n`;
const bytesOf = (path) => [...Deno.readFileSync(path)];

/** The events that call hookkit, once for each call. */
function hooked(text: string): string[] {
  return Object.entries(parseSettings(text).hooks).flatMap(([name, groups]) =>
    groups.flatMap(({ hooks }) => hooks)
      .filter(({ command }) => /hookkit'? hook --host claude( --scope \w+)?$/.test(command)).map(
        () => name,
      )
  ).sort();
}
const EVERY_EVENT = EVENTS.map(({ name }) => name).sort();

const LAYOUTS = {
  "other hooks on the same events": pretty(OTHERS),
  "a byte order mark": `\ufeff${pretty(OTHERS)}`,
  "CRLF": pretty(OTHERS, 4).replaceAll("\n", "\r\n"),
  "tabs": pretty(OTHERS, "\t"),
  "compact JSON": JSON.stringify(OTHERS),
  "an empty object": "{}",
  "an empty hooks object": '{\n  "hooks": { },\n  "model": "opus"\n}\n',
  "an empty list": '{"hooks":{"Stop":[]}}',
  "an empty file": "",
};

for (const [name, text] of Object.entries(LAYOUTS)) {
  Deno.test(`install, reinstall and uninstall keep settings with ${name}`, async () => {
    using world = createWorld();
    const file = world.write(SETTINGS, text);
    const original = bytesOf(file);
    assertStringIncludes(await world.ok(["install"]), "Next: ");
    assertEquals(hooked(world.read(file)), EVERY_EVENT);
    assertEquals(bytesOf(`${file}.hookkit-backup/original`), original);
    const installed = bytesOf(file);
    assertStringIncludes(await world.ok(["install"]), "already installed");
    assertEquals(bytesOf(file), installed);
    await world.ok(["uninstall"]);
    assertEquals(bytesOf(file), original);
    assertEquals(tree(world.home), [".claude", ".claude/settings.json"]);
  });
}

for (const [name, text] of Object.entries(LAYOUTS).slice(0, 5)) {
  Deno.test(`the user's later edits stay, in settings with ${name}`, async () => {
    using world = createWorld();
    const file = world.write(SETTINGS, text);
    await world.ok(["install"]);
    world.write(file, world.read(file).replace("opus", "haiku"));
    await world.ok(["uninstall"]);
    assertEquals(world.read(file), text.replace("opus", "haiku"));
  });
}

Deno.test("comments are kept, and install says that the host ignores such a file", async () => {
  using world = createWorld();
  const text = '// mine\n{\n  "hooks": {\n    /* none yet */\n  }, // why\n}\n';
  const file = world.write(SETTINGS, text);
  const { code, stderr } = await world.hookkit(["install"]);
  assertEquals([code, hooked(world.read(file))], [1, EVERY_EVENT]);
  assertStringIncludes(stderr, "Remove its comments");
  await world.ok(["uninstall"]);
  assertEquals(world.read(file), text);
});

Deno.test("a hook that the user adds to one of our groups stays", async () => {
  using world = createWorld();
  await world.ok(["install"]);
  const settings = JSON.parse(world.read(SETTINGS));
  settings.hooks.Stop[0].hooks.push(handler("say done"));
  world.write(SETTINGS, pretty(settings));
  await world.ok(["uninstall"]);
  assertEquals(
    world.read(SETTINGS),
    pretty({ hooks: { Stop: [{ hooks: [handler("say done")] }] } }),
  );
});

const REFUSED = {
  "text that is not JSON": ['{\n"model": opus}', "line 2"],
  "a list": ["[]", "not a JSON object"],
  "hooks of another shape": ['{"hooks":{"Stop":"x"}}', '"hooks.Stop" is not an array'],
  "bytes that are not UTF-8": [new Uint8Array([123, 34, 233, 34, 58, 49, 125]), "not valid"],
};

for (const [name, [content, cause]] of Object.entries(REFUSED)) {
  Deno.test(`install refuses ${name} and writes nothing`, async () => {
    using world = createWorld();
    const file = world.write(SETTINGS, content);
    const original = bytesOf(file);
    const { code, stderr } = await world.hookkit(["install"]);
    assertEquals([code, bytesOf(file)], [1, original]);
    for (const part of [file, cause]) assertStringIncludes(stderr, part);
    assertEquals(tree(world.home), [".claude", ".claude/settings.json"]);
  });
}

const PLACES = {
  "by default": [[], {}, "home/.claude/settings.json"],
  "with CLAUDE_CONFIG_DIR": [[], { CLAUDE_CONFIG_DIR: "../élan" }, "élan/settings.json"],
  "in project scope": [["--scope", "project"], {}, "project/.claude/settings.local.json"],
  "in team scope": [["--scope", "team"], {}, "project/.claude/settings.json"],
};

for (const [name, [flags, env, path]] of Object.entries(PLACES)) {
  Deno.test(`${name}, install writes ${path} and uninstall leaves nothing`, async () => {
    using world = createWorld({ env });
    const files = () => tree(world.root).filter((entry) => !entry.startsWith("tmp/"));
    const before = files();
    await world.ok(["install", ...flags]);
    assertEquals(hooked(world.read(`../${path}`)), EVERY_EVENT);
    const added = files().filter((entry) => !before.includes(entry));
    assertEquals(added.filter((entry) => !entry.startsWith(path.split("/")[0])), []);
    await world.ok(["uninstall", ...flags]);
    assertEquals(files(), before);
  });
}

Deno.test("uninstall names the scopes that still have hookkit", async () => {
  using world = createWorld();
  await world.ok(["install", "--scope", "project"]);
  assertStringIncludes(await world.ok(["uninstall"]), "still in the project scope");
  assertEquals((await world.ok(["uninstall", "--scope", "project"])).includes("still"), false);
});

const OLDER = {
  "lacks an event": (settings) => delete settings.hooks.PostToolBatch,
  "has an event too many": (settings) => settings.hooks.Notification = settings.hooks.SessionEnd,
  "is there twice": (settings) => settings.hooks.Stop.push(settings.hooks.Stop.at(-1)),
  "was written by hand": (settings) => {
    for (const [name, [group]] of Object.entries(releasedConfigs().byHand.hooks)) {
      settings.hooks[name].splice(-1, 1, group);
    }
  },
};

for (const [name, age] of Object.entries(OLDER)) {
  Deno.test(`an install that ${name} is brought up to date`, async () => {
    using world = createWorld();
    world.write(SETTINGS, pretty(OTHERS));
    await world.ok(["install"]);
    const [current, settings] = [1, 2].map(() => JSON.parse(world.read(SETTINGS)));
    age(settings);
    world.write(SETTINGS, pretty(settings));
    await world.ok(["install"]);
    assertEquals(JSON.parse(world.read(SETTINGS)), current);
    await world.ok(["uninstall"]);
    assertEquals(world.read(SETTINGS), pretty(OTHERS));
  });
}

Deno.test("a symbolic link stays a link, and its file keeps its mode", async () => {
  using world = createWorld();
  const real = world.write("../dotfiles/claude.json", pretty(OTHERS));
  Deno.chmodSync(real, 0o664);
  const link = `${world.home}/.claude/settings.json`;
  Deno.mkdirSync(`${world.home}/.claude`);
  Deno.symlinkSync("../../dotfiles/claude.json", link);
  for (const command of ["install", "uninstall"]) {
    await world.ok([command]);
    assertEquals(hooked(world.read(real)), command === "install" ? EVERY_EVENT : []);
    assertEquals([Deno.lstatSync(link).isSymlink, Deno.statSync(real).mode & 0o777], [true, 0o664]);
  }
});

Deno.test("git sees no backup, and only its owner can read it", async () => {
  using world = createWorld();
  const file = world.write(".claude/settings.local.json", { env: { KEY: "secret" } });
  await world.run(["git", "init"]);
  await world.ok(["install", "--scope", "project"]);
  const { stdout } = await world.run(["git", "status", "--short", "--untracked-files"]);
  assertEquals(stdout, "?? .claude/settings.local.json\n");
  assertEquals(Deno.statSync(`${file}.hookkit-backup/original`).mode & 0o777, 0o600);
});

Deno.test("--dry-run shows the change and makes none", async () => {
  using world = createWorld();
  assertStringIncludes(await world.ok(["install", "--dry-run"]), "+ hooks.PostToolBatch: ");
  assertEquals(tree(world.home), []);
  await world.ok(["install"]);
  const before = [tree(world.home), world.read(SETTINGS)];
  assertStringIncludes(await world.ok(["uninstall", "--dry-run"]), "- hooks.Stop: ");
  assertEquals([tree(world.home), world.read(SETTINGS)], before);
});

Deno.test("a path with quotes, $, spaces and accents stays a path", async () => {
  using world = createWorld();
  const copy = await installCopy(
    world,
    'My Tools/l\'été "$HOME" $& $(touch x) `touch x`\\/hookkit',
  );
  replaceWithScript(copy, 'echo "$@"');
  for (const [{ hooks: [{ command }] }] of Object.values(JSON.parse(world.read(SETTINGS)).hooks)) {
    assertEquals((await world.run(["sh", "-c", command])).stdout, "hook --host claude\n");
  }
  await world.ok(["uninstall"]);
  assertEquals([tree(world.home), tree(world.project)], [[], []]);
});

for (const args of [["--host", "codex", "--scope", "team"], ["--host", "vim"], ["--dryrun"]]) {
  Deno.test(`install ${args.join(" ")} exits 2 and names the mistake`, async () => {
    using world = createWorld();
    const { code, stderr } = await world.hookkit(["install", ...args]);
    assertEquals([code, tree(world.home)], [2, []]);
    assertStringIncludes(stderr, args.at(-1));
  });
}

Deno.test("install refuses to point the hooks at Deno itself", async () => {
  using world = createWorld({ runtime: "bundle" });
  const { code, stderr } = await world.hookkit(["install"]);
  assertEquals([code, tree(world.home)], [1, []]);
  assertStringIncludes(stderr, "run the compiled program");
});

Deno.test("kill -9 at any point of install leaves whole settings", async () => {
  using world = createWorld();
  await killInstalls(world, 14);
});

Deno.test("only --purge removes the state, and nothing else in its folder", async () => {
  using world = createWorld();
  world.env.HOOKKIT_STATE_DIR = `${world.root}/shared`;
  world.write("../shared/notes.txt", "mine");
  await world.ok(["budget", "start", "1m"]);
  const before = tree(`${world.root}/shared`);
  await world.ok(["uninstall"]);
  await world.ok(["uninstall", "--purge", "--dry-run"]);
  assertEquals(tree(`${world.root}/shared`), before);
  await world.ok(["uninstall", "--purge"]);
  assertEquals([before.length > 1, tree(`${world.root}/shared`)], [true, ["notes.txt"]]);
});

Deno.test("uninstall removes the backup after the entries were taken out by hand", async () => {
  using world = createWorld();
  world.write(SETTINGS, { env: { KEY: "secret" } });
  await world.ok(["install"]);
  world.write(SETTINGS, {});
  await world.ok(["uninstall"]);
  assertEquals(tree(world.home), [".claude", ".claude/settings.json"]);
});
