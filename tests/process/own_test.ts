// Compiled hooks of a user's own: what they survive, and how they install.
import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { existsSync } from "node:fs";
import { bundleHook } from "../../tools/compile.ts";
import { compiled } from "../rig/own.ts";
import { createWorld } from "../rig/world.ts";

const UNRULY = `
import { execSync } from "node:child_process";
import { distance } from "npm:fastest-levenshtein@1.0.16";
console.log("at the top");
await runHook({
  name: "unruly",
  timeout: 1,
  onError: Deno.env.get("CLOSED") ? "deny" : "allow",
  async beforeTool(input) {
    const { shell } = input.call;
    if (shell === "print") {
      console.table([1]);
      Deno.stdout.writeSync(new TextEncoder().encode("raw"));
      execSync("echo child", { stdio: "inherit" });
      return { deny: "Distance " + distance("a", "bb") };
    }
    if (shell === "throw") throw new Error("on purpose");
    if (shell === "exit") Deno.exit(2);
    if (shell === "stray") setTimeout(() => { throw new Error("in a timer"); });
    if (shell === "hang" || shell === "stray") await new Promise(() => {});
    while (shell === "spin");
    if (shell === "count") return { tell: String(input.state.n = (input.state.n ?? 0) + 1) };
  },
});`;

const payload = (command: string) => ({
  hook_event_name: "PreToolUse",
  session_id: "session-1",
  tool_name: "Bash",
  tool_input: { command },
});

Deno.test("an unruly hook", async (test) => {
  using world = createWorld({ env: { DENO_NO_UPDATE_CHECK: "1" } });
  await compiled(world, "unruly", UNRULY);
  const bundle = world.write("../unruly.js", await bundleHook(`${world.root}/unruly.ts`));
  const runtimes = {
    compiled: [`${world.root}/built/unruly`],
    "on current Deno": [Deno.execPath(), "run", "-A", bundle],
    "with no FFI, as on macOS and Windows": [Deno.execPath(), "run", "-A", "--deny-ffi", bundle],
  };
  for (const [name, command] of Object.entries(runtimes)) {
    await test.step(name, async () => {
      const HOOKKIT_STATE_DIR = Deno.makeTempDirSync({ dir: world.root });
      async function call(stdin: unknown, CLOSED = "") {
        const env = { HOOKKIT_STATE_DIR, CLOSED };
        const { code, stdout, stderr } = await world.run([...command, "hook"], { stdin, env });
        assertEquals(code, 0, stderr);
        const { systemMessage, hookSpecificOutput: said = {} } = JSON.parse(stdout);
        return {
          user: systemMessage,
          deny: said.permissionDecisionReason,
          tell: said.additionalContext,
        };
      }
      assertEquals((await call(payload("print"))).deny, "Distance 2");
      assertEquals([...Deno.readDirSync(HOOKKIT_STATE_DIR)], [], "no state, so no file or lock");

      const faults = {
        throw: /on purpose/,
        exit: /called exit/,
        stray: /in a timer/,
        hang: /in 1 s/,
      };
      for (const [shell, message] of Object.entries(faults)) {
        const { user, deny } = await call(payload(shell));
        assertMatch(user, message);
        assertEquals(deny, undefined);
      }
      for (const stdin of [payload("throw"), payload("spin"), "{"]) {
        assertMatch((await call(stdin, "1")).deny, /could not check this|not JSON/);
      }
      if (name === "compiled") {
        const spun = await world.run([...command, "hook"], { stdin: payload("spin") });
        assertEquals([spun.stdout, spun.code === 2], ["", false], "it ends, and blocks nothing");
      }
      const counts = await Promise.all([1, 2, 3].map(() => call(payload("count"))));
      assertEquals(counts.map(({ tell }) => tell).sort(), ["1", "2", "3"]);
    });
  }
});

Deno.test("a wrong answer does not compile", async () => {
  using world = createWorld();
  const source = 'await runHook({ name: "a", stop: () => ({ notify: "a", deny: "b" }) });';
  await assertRejects(() => compiled(world, "wrong", source), Error, "is not assignable");
});

Deno.test("hooks install beside hookkit and each other, and each removes only itself", async (test) => {
  using world = createWorld({ prefix: "it's $odd " });
  const guard = await compiled(world, "no_force_push");
  const tests = await compiled(world, "tests_before_stop");
  const HOSTS = {
    claude: [".claude/settings.json", "PreToolUse"],
    codex: [".codex/hooks.json", "PreToolUse"],
    gemini: [".gemini/settings.json", "BeforeTool"],
  };
  for (const [host, [path, event]] of Object.entries(HOSTS)) {
    await test.step(host, async () => {
      const [file, flags] = [`${world.home}/${path}`, ["--host", host]];
      await guard(["install", ...flags]);
      const alone = world.read(file);
      assertEquals(Object.keys(JSON.parse(alone).hooks), [event]);
      assert(!/ hook --host |HOOKKIT_IN_PROCESS|grep/.test(alone), alone);
      assertMatch(await guard(["install", ...flags]), /no-force-push is already installed/);
      assertMatch(await guard(["doctor", ...flags]), /runs and answers.*beforeTool works/s);
      assertMatch(await tests(["doctor", ...flags], {}, 1), /tests-before-stop is not installed/);

      await world.ok(["install", ...flags]);
      const withHookkit = world.read(file);
      await tests(["install", ...flags]);
      if (host === "codex") {
        assertMatch(
          await tests(["doctor", ...flags]),
          /afterTool works, but cannot ask for "output" or "stop"/,
        );
      }
      await tests(["uninstall", ...flags]);
      assertEquals(world.read(file), withHookkit);
      await world.ok(["uninstall", ...flags]);
      assertEquals(world.read(file), alone);
      await guard(["uninstall", ...flags, "--purge"]);
      assert(!existsSync(file));
    });
  }

  await test.step("for a team, by the name of its copy", async () => {
    await guard(["install", "--scope", "team"]);
    const [{ hooks: [{ command }] }] =
      JSON.parse(world.read(".claude/settings.json")).hooks.PreToolUse;
    const run = (PATH: string) =>
      world.run([`${world.bin}/sh`, "-c", command], {
        stdin: payload("git push -f"),
        env: { PATH },
      });
    assertMatch((await run(`${world.home}/.local/bin`)).stdout, /Push to a new branch/);
    assertEquals(await run(world.bin), { code: 0, stdout: "", stderr: "" });
  });
});
