import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { approveHooks, NEWEST, provideCodex, runCodex } from "../rig/codex.ts";
import { codex } from "../rig/drivers.ts";
import { installCopy } from "../rig/install.ts";
import { inTurn, playScenarios, SCENARIOS, stage, times } from "../rig/scenarios.ts";
import { openTerminal } from "../rig/terminal.ts";

const OLDEST = "0.150.1";
const [v1, v2] = [codex("v1"), codex("v2")];
const WINDS_DOWN = { budget: { tokens: "100k", windDownAt: 0.1 } };
const COSTLY = { input: 12_000 };

playScenarios("Codex, v2 agents", v2);
playScenarios("Codex, v1 agents", v1);

const SMOKE = "past wind-down each worker reads its note once, and its report arrives";
Deno.test(`Codex ${OLDEST}: ${SMOKE}`, () => SCENARIOS[SMOKE](codex("v1", { version: OLDEST })));

Deno.test("Codex: rules work in the sandbox, where the shell is told to use them", async () => {
  // The scratch home is below /tmp, which the sandbox would leave open.
  const config = `sandbox_mode = "workspace-write"
sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }`;
  const driver = codex("v2", { config });
  const sentinels = {
    notes: {
      setOn: { command: ["implement"] },
      clearOn: { write: ["docs/**"] },
      remind: "Note it.",
    },
    tests: { setOn: { write: ["docs/**"] }, remind: "Test it." },
  };
  const set = driver.shell("hookkit sentinel set other --remind Other.");
  const script = inTurn({ calls: [set] }, { calls: [driver.write("src/a.md", "A")] }, {}, {
    calls: [driver.write("docs/a.md", "A")],
  });
  await using play = await stage(driver, { sentinels }, script);
  await play.run("Use $implement on this.");
  assertStringIncludes(play.model.turns()[1].news, "sandbox may be keeping this shell out");
  assertEquals(play.readBy().match(/Reminder \(\w+\)/g), ["Reminder (notes)"]);
  assertEquals((await play.world.ok(["sentinel", "list"])).match(/^[a-z]+/gm), ["tests"]);
});

Deno.test("Codex: doctor reports hooks until they are approved, which an upgrade keeps", async () => {
  await using play = await stage(v1, WINDS_DOWN, inTurn({ calls: [v1.shell(":")], usage: COSTLY }));
  const { world, model } = play;
  // Doctor would warn of a model that has no price.
  await provideCodex(world, model, { config: 'model = "gpt-5.5"' });
  const config = () => world.read(`${world.home}/.codex/config.toml`);
  const before = config();
  const doctor = () => world.hookkit(["doctor", "--host", "codex"]);
  assertStringIncludes(await world.ok(["install", "--host", "codex"]), "/hooks");
  const untrusted = await doctor();
  assertEquals([untrusted.code, times(untrusted.stdout, "(untrusted)"), config()], [1, 8, before]);

  await approveHooks(world);
  assertStringIncludes(await world.ok(["install", "--host", "codex"]), "already installed");
  const { hookErrors, stderr } = await runCodex(world, model, "Go.", { needsTrust: true });
  assertEquals([hookErrors, stderr.match(/^warning.*hook.*/gim)], [[], null]);
  assertEquals(times(play.readBy(), "Wind down:"), 1);
  const trusted = await doctor();
  assertEquals([trusted.code, trusted.stdout.match(/warning.*/g)], [0, null], trusted.stdout);
  assertStringIncludes(trusted.stdout, `version ${NEWEST}`);

  await installCopy(world, "moved/hookkit", "--host", "codex");
  assertEquals(times((await doctor()).stdout, "(modified)"), 8);
});

Deno.test("Codex: a project install acts alone, and stands down for the user's", async () => {
  const driver = {
    ...v2,
    install: (world) => world.ok(["install", "--host=codex", "--scope=project"]),
  };
  const spawn = (name) => ({ calls: [v2.spawn(name)] });
  const script = inTurn(spawn("a1"), spawn("a2"), {}, spawn("b1"), spawn("b2"));
  await using play = await stage(driver, { budget: { maxAgents: 1 } }, script);
  await play.run();
  await v2.install(play.world);
  await play.run();
  const refused = play.model.turns().map(({ news }) => news.includes("that is used up"));
  assertEquals(refused, [false, false, true, false, false, true]);
});

const FOLLOW_UPS = [
  [
    "v2",
    v2,
    () => ({ name: "collaboration.followup_task", input: { target: "w1", message: "On" } }),
  ],
  ["v1", v1, (text) => ({
    name: "multi_agent_v1.send_input",
    input: { target: text.match(/"agent_id":"(.*?)"/)[1], message: "On" },
  })],
] as const;

for (const [api, driver, followUp] of FOLLOW_UPS) {
  Deno.test(`Codex, ${api} agents: past wind-down a finished worker is not restarted`, async () => {
    await using play = await stage(driver, WINDS_DOWN, ({ agent, number, text }) => {
      if (agent !== "lead") return { text: "Reported.", usage: COSTLY };
      if (number === 1) return { calls: [driver.spawn("w1")] };
      if (!text.includes("Reported.")) return { calls: [driver.wait] };
      if (!text.includes('"message":"On"')) return { calls: [followUp(text)] };
    });
    await play.run();
    assertStringIncludes(play.readBy(), "Nothing was started.");
    assertEquals(play.model.turns("w1").length, 1);
  });
}

Deno.test("Codex: opt-in feedback continues a finishing worker once", async () => {
  const driver = codex("v2", { env: { HOOKKIT_SUBAGENT_FEEDBACK: "1" } });
  await using play = await stage(driver, { budget: { tokens: "1m", windDownAt: 0.01 } }, (ask) => {
    if (ask.agent !== "lead") return { text: `Report ${ask.number}.`, usage: COSTLY };
    if (!ask.text.includes("Report ")) {
      return { calls: [ask.number === 1 ? driver.spawn("w1") : driver.wait] };
    }
  });
  await play.run();
  assertEquals(play.model.turns("w1").map(({ news }) => news.includes("Repeat")), [false, true]);
});

const COMPACTING = 'model = "gpt-5.5"\nmodel_auto_compact_token_limit = 20000';

/** A lead that gives a worker a copy of its history, and then outgrows its window. */
function forking() {
  const input = { message: "Forked.", fork_context: true };
  const replies = [
    { calls: [v1.shell(":")], usage: { input: 70, cacheRead: 9, output: 8 } },
    { calls: [{ name: "multi_agent_v1.spawn_agent", input }, v1.shell("sleep 2")] },
    { calls: [v1.shell("sleep 1")], usage: { input: 30_000 } },
  ];
  return ({ kind, news }) => kind === "turn" && !news.endsWith("Forked.") ? replies.shift() : {};
}

for (const [first, then] of [[NEWEST, NEWEST], [OLDEST, NEWEST]]) {
  Deno.test(`Codex ${first}, then ${then}: compaction and forks count once`, async () => {
    await using play = await stage(v1, {}, forking());
    const { world, model } = play;
    await world.ok(["budget", "start", "20m"]);
    const { sessionId } = await runCodex(world, model, "Go.", {
      config: COMPACTING,
      version: first,
    });
    for (const how of ["resume", "fork"]) {
      await runCodex(world, model, "On.", {
        config: COMPACTING,
        version: then,
        args: [how, sessionId],
      });
    }
    assert(model.requests.some(({ kind }) => kind === "compaction"));
    assertEquals((await world.json(["budget", "status", "--json"])).usage, model.totals());
    assertEquals(await world.tokens(`${world.home}/.codex`), model.totals());
  });
}

Deno.test("Codex on a terminal: past the ceiling, results and prompts are withheld until a raise", async () => {
  const work = { calls: [v2.shell("echo $((6 * 7)) found")], usage: COSTLY };
  const script = inTurn(work, work, { text: "Gave up." }, { text: "Went on." });
  await using play = await stage(v2, { budget: { tokens: "10k" } }, script);
  const { world, model } = play;
  await provideCodex(world, model, { config: 'sandbox_mode = "danger-full-access"' });
  await approveHooks(world);
  await using terminal = await openTerminal(world, [`${world.bin}/codex`, "--no-daemon", "Go."]);
  assertMatch(await terminal.waitFor("Gave up."), /was stopped\. To go on: hookkit budget set/);
  const read = ["your last reply", "42 found", "The run was stopped"];
  assertEquals(read.map((part) => times(play.readBy(), part)), [1, 1, 1]);

  await terminal.type("More.");
  await terminal.waitFor("The prompt was not sent");
  assertEquals(model.turns().length, 3);
  await world.ok(["budget", "set", "1m"]);
  await terminal.type("Again.");
  await terminal.waitFor("Went on.");
});

Deno.test("Codex: hooks run from a file that was saved with a byte order mark", async () => {
  await using play = await stage(v2, {}, inTurn());
  const { world, model } = play;
  const file = `${world.home}/.codex/hooks.json`;
  world.write(file, `\ufeff${world.read(file)}`);
  assertStringIncludes((await world.hookkit(["doctor"])).stdout, "byte order mark");
  await v2.install(world);
  assert((await runCodex(world, model, "Go.")).hooks.includes("hook: Stop Completed"));
});

Deno.test("Codex: a hook that follows hookkit's stays approved after uninstall", async () => {
  await using play = await stage(v2, {}, inTurn());
  const { world, model } = play;
  const file = `${world.home}/.codex/hooks.json`;
  const { hooks } = JSON.parse(world.read(file));
  hooks.Stop.push({ hooks: [{ type: "command", command: "echo {}" }] });
  world.write(file, { hooks });
  await provideCodex(world, model);
  await approveHooks(world);
  await world.ok(["uninstall", "--host", "codex"]);
  assert(!world.read(file).includes("hookkit"));
  const run = await runCodex(world, model, "Go.", { needsTrust: true });
  assertEquals(run.hooks, ["hook: Stop Completed"]);
});
