// Where install leaves the executable, what an upgrade reaches, and which config then acts.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { codexInstaller } from "../../hooks/hosts/codex/install.ts";
import { geminiInstaller } from "../../hooks/hosts/gemini/install.ts";
import { handlersOf } from "../../hooks/install/command_hooks.ts";
import { EXECUTABLE } from "../../tools/build.ts";
import { copyExecutable, installCopy, replaceWithScript, tree } from "../rig/install.ts";
import { createWorld, finish, locate } from "../rig/world.ts";

const FILES = {
  claude: "../home/.claude/settings.json",
  codex: "../home/.codex/hooks.json",
  openclaw: "../home/.openclaw/extensions/hookkit/index.js",
};

for (const path of ["Downloads/hookkit-linux-x64", "_npx/1/node_modules/@hookkit/cli/hookkit"]) {
  Deno.test(`install from ${path} works on after that file is gone`, async () => {
    using world = createWorld();
    const [copy, lasting] = [copyExecutable(world, path), `${world.home}/.local/bin/hookkit`];
    const added = `${world.root}/_npx/1/node_modules/.bin`;
    Deno.mkdirSync(added, { recursive: true });
    Deno.symlinkSync(copy, `${added}/hookkit`);
    const env = { PATH: `${added}:${world.bin}` };
    await world.run([copy, "install", "--dry-run"], { env });
    assertEquals(tree(world.home), []);
    assertStringIncludes((await world.run([copy, "install"], { env })).stdout, "to your PATH");
    Deno.removeSync(copy);
    assertStringIncludes(world.read(FILES.claude), `exec '${lasting}' hook`);
    const { code, stdout } = await world.run([lasting, "doctor"]);
    assertEquals([code, /stale|not as this/.test(stdout)], [0, false]);
  });
}

Deno.test("an upgrade replaces the copy while a session runs it", async () => {
  using world = createWorld();
  const copy = copyExecutable(world, "Downloads/hookkit");
  await world.run([copy, "install"]);
  const session = world.spawn([`${world.home}/.local/bin/hookkit`, "serve"]);
  assertStringIncludes((await world.run([copy, "install"])).stdout, `copy ${copy} to`);
  const { stdout } = await finish(session, '{"id":"1","payload":{}}\n');
  assertEquals(JSON.parse(stdout).reply, {});
  assertEquals(tree(`${world.home}/.local/bin`), ["hookkit"]);
});

Deno.test("hooks that call this executable stay byte for byte, wherever it is", async () => {
  using world = createWorld();
  const copy = await installCopy(world, "opt/hookkit", "--host", "codex");
  const approved = world.read(FILES.codex);
  await world.run([copy, "install", "--host", "codex"]);
  assertEquals(world.read(FILES.codex), approved);
});

Deno.test("one install updates each host that has hookkit, past one that is damaged", async () => {
  using world = createWorld();
  for (const host of ["codex", "openclaw"]) await installCopy(world, "old/hookkit", "--host", host);
  world.write("../home/.gemini/settings.json", "hookkit {");
  const { code, stderr } = await world.hookkit(["install"]);
  assertEquals(code, 1);
  assertStringIncludes(stderr, ".gemini/settings.json");
  for (const file of Object.values(FILES)) assertStringIncludes(world.read(file), EXECUTABLE);
});

Deno.test("a team's config is refused in the home folder, where it is the user's", async () => {
  using world = createWorld();
  const { code } = await world.hookkit(["install", "--scope", "team"], { cwd: world.home });
  assertEquals([code, tree(world.home)], [2, []]);
});

Deno.test("one config answers each event, and the next takes over once it falls silent", async () => {
  using world = createWorld();
  const stdin = {
    hook_event_name: "PostToolUse",
    session_id: "s1",
    tool_name: "mcp__big__read",
    tool_response: "x".repeat(500_000),
  };
  async function answering(...scopes) {
    const env = { HOOKKIT_HOST_VERSION: "2.1.358" };
    const call = (scope) => world.json(["hook", "--scope", scope], { stdin, env });
    const replies = await Promise.all(scopes.map(call));
    return scopes.filter((_, index) => replies[index].hookSpecificOutput);
  }
  assertEquals((await answering("team", "project", "user")).length, 1);
  assertEquals(await answering("team", "project", "user"), ["user"]);
  const marks = `${world.state}/callers`;
  const minuteAgo = new Date(Date.now() - 60_000);
  const users = tree(marks).find((name) => name.endsWith(".user"));
  Deno.utimeSync(`${marks}/${users}`, minuteAgo, minuteAgo);
  assertEquals(await answering("team", "project"), ["project"]);
  await world.ok(["uninstall", "--purge"]);
  assert(!existsSync(world.state));
});

for (const installer of [codexInstaller, geminiInstaller]) {
  Deno.test(`PowerShell runs ${installer.title}'s hook from any path`, {
    ignore: !locate("pwsh"),
  }, async () => {
    using world = createWorld({ env: { POWERSHELL_TELEMETRY_OPTOUT: "1" } });
    const executable = world.write("l'été ’ $HOME $(touch x) `n; &/hookkit", "");
    replaceWithScript(executable, 'echo "$@"; cat');
    const [entry] = installer.wantedEntries({ scope: "user", executable, shell: "powershell" }, {});
    const line = [locate("pwsh"), "-NoProfile", "-Command", handlersOf(entry)[0].command];
    const { code, stdout } = await world.run(line, { stdin: "été" });
    assertEquals([code, stdout.trim()], [0, `hook --host ${installer.host} --scope user\nété`]);
  });
}
