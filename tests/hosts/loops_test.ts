// The loop breaker on the real clients, with a model that never gives up.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertRanCleanly, install, ROUTES } from "../claude/routes.ts";
import { runClaude } from "../rig/claude.ts";
import { claude, codex, gemini } from "../rig/drivers.ts";
import { installCopy } from "../rig/install.ts";
import { type ModelRequest, startModel } from "../rig/model.ts";
import { setUpOpenClaw } from "../rig/openclaw.ts";
import { faultsOf } from "../rig/payloads.ts";
import { createWorld } from "../rig/world.ts";

const FAILING = "echo broken; echo badly >&2; exit 3";
const NOTE = /You have repeated the same/;

/** The numbers of the requests that bring a text. */
const bringing = (turns: ModelRequest[], text: RegExp) =>
  turns.filter(({ news }) => text.test(news)).map(({ number }) => number);

for (const route of ROUTES) {
  Deno.test(`Claude Code, ${route}: each looping agent is told, then stopped`, async () => {
    using world = createWorld();
    await install(world, route);
    const missing = { name: "Read", input: { file_path: `${world.project}/missing` } };
    await using model = startModel(({ agent, number }) => {
      if (number > 14) return;
      if (agent === "stuck") return { calls: [number % 2 ? claude.shell("ls") : missing] };
      if (agent === "fine") return { calls: number < 8 ? [claude.shell("echo same")] : [] };
      return {
        calls: number === 1 ? ["stuck", "fine"].map(claude.spawn) : [claude.shell(FAILING)],
      };
    });
    const { systemMessages, hookErrors } = await runClaude(world, model, "Go.");

    const seen = (agent: string) => [model.turns(agent).length, bringing(model.turns(agent), NOTE)];
    assertEquals(["lead", "stuck", "fine"].map(seen), [[6, [5]], [10, [7]], [8, []]]);
    assertMatch(
      systemMessages.join("\n"),
      /Subagent \w+ repeated the same 2 steps, with a failing Read/,
    );
    assertMatch(systemMessages.join("\n"), /The agent repeated the same failing Bash call 5 times/);
    assertEquals(hookErrors, []);
    assertRanCleanly(world, route);
  });
}

for (const [api, version] of [["v1", "0.150.1"], ["v2", "0.177.4"]] as const) {
  Deno.test(`Codex ${version}: the refusal replaces the result of a looping call`, async () => {
    const driver = codex(api, { version });
    using world = createWorld();
    await driver.install(world);
    await using model = startModel(({ number }) => ({
      calls: number > 11 ? [] : [driver.shell(number <= 5 ? "echo same" : FAILING)],
    }), driver.protocol);
    const { hookErrors } = await driver.run(world, model, "Go.");

    assertEquals(bringing(model.turns(), NOTE), [9]);
    assertEquals(bringing(model.turns(), /Stopped: this agent repeated/), [11, 12]);
    assert(!model.turns()[10].news.includes("badly"));
    assertEquals([hookErrors, faultsOf(world)], [[], []]);
  });
}

Deno.test("Gemini CLI: a looping subagent is stopped, and then the main agent", async () => {
  using world = createWorld();
  await gemini.install(world);
  const missing = { name: "read_file", input: { file_path: "missing" } };
  await using model = startModel(({ agent, number }) => {
    if (number > 13 || (agent === "fine" && number > 6)) {
      return agent === "lead" ? {} : gemini.report("Done.");
    }
    if (agent === "stuck") return { calls: [missing] };
    if (agent === "fine") return { calls: [gemini.shell(`echo ${number}`)] };
    if (number === 1) return { calls: ["stuck", "fine"].map(gemini.spawn) };
    // The host itself interrupts a main agent's fifth identical call, unless it is reworded.
    const { name, input } = gemini.shell(FAILING);
    return { calls: [{ name, input: { ...input, description: `Try ${number}` } }] };
  }, gemini.protocol);
  const { stderr } = await gemini.run(world, model, "Go.");

  const seen = (agent: string) => [model.turns(agent).length, bringing(model.turns(agent), NOTE)];
  assertEquals(["lead", "stuck", "fine"].map(seen), [[6, [5]], [5, [4]], [7, []]]);
  assertMatch(model.turns("stuck")[3].news, /File not found/);
  assertMatch(stderr, /repeated the same failing run_shell_command call 5 times/);
  assertEquals(faultsOf(world), []);
});

Deno.test("OpenClaw: a looping agent is told, then stopped", async () => {
  using world = createWorld();
  await using model = startModel(({ kind, number }) => ({
    calls: kind === "turn" && number < 9
      ? [{ name: "exec", input: { command: "ls missing" } }]
      : [],
  }));
  const openclaw = await setUpOpenClaw(world, model);
  await installCopy(world, "installed/hookkit", "--host", "openclaw");
  await openclaw.local("s1", "Go.");
  assertEquals([model.turns().length, bringing(model.turns(), NOTE)], [5, [4]]);
  assertEquals(faultsOf(world), []);
});
