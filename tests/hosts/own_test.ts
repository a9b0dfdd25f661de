// Compiled hooks of a user's own on the real clients, beside hookkit and beside each other.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { existsSync } from "node:fs";
import { runClaude } from "../rig/claude.ts";
import { claude, codex, gemini } from "../rig/drivers.ts";
import { startModel } from "../rig/model.ts";
import { compiled } from "../rig/own.ts";
import { createWorld } from "../rig/world.ts";

const EVERY_HANDLER = `await runHook({
  name: "every",
  onError: "deny",
  state: { seen: [] as string[] },
  sessionStart: ({ origin }) => ({ tell: "Origin " + origin }),
  prompt: ({ text }) => ({ tell: "Asked " + text.includes("Go.") }),
  beforeTool({ call }) {
    console.log("noise");
    if (call.shell?.includes("crash")) throw new Error("bad luck");
    if (call.shell?.includes("forbidden")) return { stop: "That is enough." };
    if (call.shell?.includes("secret")) return { tell: "Careful now" };
  },
  afterTool({ call }) {
    if (call.result.trim() === "secret") return { output: "hidden" };
  },
  afterStep({ calls, state }) {
    state.seen.push(...calls.map((call) => call.shell + (call.failed ? " failed" : " worked")));
  },
  stop: ({ continued, state }) => continued ? {} : { continueWith: "Saw " + state.seen.join() },
});`;

const CLIENTS = {
  "Claude Code 2.1.163": ["claude", {
    ...claude,
    run: (world, model, prompt) => runClaude(world, model, prompt, { version: "2.1.163" }),
  }],
  "Claude Code 2.1.358": ["claude", claude],
  Codex: ["codex", codex("v2")],
  "Gemini CLI": ["gemini", gemini],
};

Deno.test("the same executables on every client", async (test) => {
  using builds = createWorld();
  await compiled(builds, "no_force_push");
  await compiled(builds, "every", EVERY_HANDLER);

  for (const [title, [host, driver]] of Object.entries(CLIENTS)) {
    await test.step(title, async () => {
      using world = createWorld();
      await driver.install(world);
      for (const name of ["no_force_push", "every"]) {
        const { code, stderr } = await world.run([
          `${builds.root}/built/${name}`,
          "install",
          "--host",
          host,
        ]);
        assertEquals(code, 0, stderr);
      }
      const commands = ["touch pushed; git push --force", "touch crash", "echo secret", "exit 3"];
      // Then it stops, is kept going, and tries one more.
      const script = [...commands, undefined, "touch forbidden"];
      await using model = startModel(
        ({ number }) => ({ calls: script[number - 1] && [driver.shell(script[number - 1])] }),
        driver.protocol,
      );
      // Two clients are Node programs, and need it on the PATH. The hooks get neither runtime.
      const { hookErrors, stderr, systemMessages } = await driver.run(world, model, "Go.");

      const news = model.turns().map(({ news }) => news);
      const shown = systemMessages?.join("\n") ?? stderr;
      assertMatch(model.turns()[0].text, /Origin new/);
      assertMatch(model.turns()[0].text, /Asked true/);
      assertMatch(news[1], /Push to a new branch/);
      assertMatch(news[2], /The hook every could not check this/);
      assertEquals(/Careful now/.test(news[3]), host !== "gemini");
      assertEquals(/hidden/.test(news[3]), host === "claude");
      assertMatch(news[5], /Saw .*echo secret worked,exit 3 failed/);
      // 2.1.163 gives a refused call no mark at all.
      if (driver === claude) assertMatch(news[5], /--force failed,touch crash failed/);
      if (host === "codex" || title.endsWith("163")) assertMatch(news[6], /That is enough/);
      else assertEquals(news.length, 6);
      // `codex exec` shows no hook's message.
      if (host !== "codex") assertMatch(shown, /every: beforeTool failed: bad luck/);
      if (title.endsWith("163")) assertMatch(shown, /asked for "stop", which this host/);
      if (host === "gemini") assertMatch(shown, /afterTool asked for "output", which this host/);
      else assertEquals(hookErrors, []);
      for (const file of ["pushed", "crash", "forbidden"]) {
        assert(!existsSync(`${world.project}/${file}`), file);
      }
    });
  }
});
