// How closely a budget holds a fan-out, and whether the reports survive.
import { assert, assertEquals } from "@std/assert";
import { ccusage } from "../rig/ccusage.ts";
import { NEWEST, runClaude } from "../rig/claude.ts";
import { fanOut, type FanOutOptions } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, type Route, SETUPS } from "./routes.ts";

const times = (text: string, part: string) => text.split(part).length - 1;

async function run(
  version: string,
  route: Route,
  ceiling: number,
  { atOnce = 2, ...options }: FanOutOptions & { atOnce?: number },
) {
  using world = createWorld();
  const fan = fanOut(options);
  await using model = startModel(fan.script);
  await install(world, route, version);
  await world.ok(["budget", "start", String(ceiling)]);
  // Left to itself, the client sizes a workflow by the machine's cores.
  const env = { CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS: String(atOnce) };
  const outcome = await runClaude(world, model, "Fan out.", { version, env });
  const status = await world.json(["budget", "status", "--json"]);

  assertEquals(outcome.hookErrors, []);
  assertRanCleanly(world, route);
  assertEquals(status.usage, model.totals());
  const usage = await world.tokens(`${world.home}/.claude/projects`);
  assertEquals(usage, model.totals());
  /** All that an agent had read by its last request. */
  const readBy = (agent: string) => model.turns(agent).at(-1).text;
  return { ...fan, model, outcome, status, readBy, ratio: status.spent / ceiling };
}

function assertWithin(ratio: number, least: number, most: number) {
  console.log(`spend ÷ ceiling: ${ratio.toFixed(2)}`);
  assert(least <= ratio && ratio <= most, `${ratio} is not within ${least} to ${most}`);
}

for (const { version, route } of SETUPS) {
  for (const via of version === NEWEST ? ["foreground", "workflow"] : ["workflow"]) {
    Deno.test(`${version}, ${route}: a ${via} fan-out is counted exactly, in silence`, async () => {
      const fan = await run(version, route, 20e6, { via, workers: 3, requests: 3 });
      assertEquals(fan.reported().length, 3);
      assertEquals(fan.model.requests.filter(({ text }) => text.includes("[hookkit]")), []);
      const workers = fan.status.agents.filter(({ id }) => id !== "lead");
      assertEquals(workers.map(({ total }) => total), [17_250, 17_250, 17_250]);
      assert(workers.every(({ type, model, running }) => type && model && !running));
    });
  }
}

const staggered = (worker: number) => 40 * worker;

for (const version of ["2.1.163", NEWEST]) {
  for (const via of version === NEWEST ? ["foreground", "background"] : ["background"]) {
    Deno.test(`${version}, command hooks: 12 ${via} workers are told once and report`, async () => {
      const fan = await run(version, "command hooks", 600_000, { via, delayMs: staggered });
      // How many reports share one wake-up depends on the machine's load, so the close bounds for
      // background subagents are in tests/soak.
      const [least, most] = via === "background" ? [0.45, 1.15] : [0.65, 1.02];
      assertWithin(fan.ratio, least, most);
      assertEquals(fan.reported(), fan.started());
      const lead = fan.readBy("lead");
      assert(times(lead, "Wind down:") <= 1 && lead.includes("is running out"));
      const unfinished = fan.started().filter((worker) => fan.model.turns(worker).length < 9);
      assert(unfinished.length >= 6);
      for (const worker of unfinished) assertEquals(times(fan.readBy(worker), "Report now"), 1);
      // No hook follows the last reply, so the user may not hear that it was the one to pass 100%.
      const states = fan.outcome.systemMessages.map((line) => line.match(/running out|spent/)[0]);
      assertEquals(
        states,
        ["running out", "spent"].slice(0, fan.ratio < 1 ? 1 : states.length || 1),
      );
      assert(!fan.readBy("lead").includes("Repeat your report"));
    });
  }
  if (version !== NEWEST) continue;

  Deno.test(`${version}, command hooks: workers who ignore the note are stopped`, async () => {
    const fan = await run(version, "command hooks", 600_000, { onNote: "ignore" });
    assertWithin(fan.ratio, 0.65, 1.02);
  });

  Deno.test(`${version}, command hooks: a late workflow worker costs one request`, async () => {
    const options = { via: "workflow", workers: 16, requests: 3, growth: 0, onNote: "ignore" };
    const { model, started } = await run(version, "command hooks", 85_000, options);
    const late = started().filter((name) => model.turns(name)[0].text.includes("turned away"));
    assert(late.length >= 5);
    for (const name of late) assertEquals(model.turns(name).length, 1);
  });
}

for (
  const [version, route] of [["2.1.161", "command hooks"], ["2.1.163", "command hooks"], [
    NEWEST,
    "in process",
  ]]
) {
  const isAsked = version !== "2.1.161";
  Deno.test(`${version}: opt-in feedback ${isAsked ? "adds its line once" : "is silent"}`, async () => {
    using world = createWorld();
    world.write(".hookkit.jsonc", { budget: { tokens: "1m", windDownAt: 0.001 } });
    const fan = fanOut({ workers: 2, requests: 3, firstTokens: 300, growth: 0, onNote: "ignore" });
    await using model = startModel(fan.script);
    await install(world, route, version);
    const env = { HOOKKIT_SUBAGENT_FEEDBACK: "1" };
    assertEquals((await runClaude(world, model, "Fan out.", { version, env })).hookErrors, []);
    assertEquals(fan.reported(), ["w1", "w2"]);
    for (const name of fan.started()) assertEquals(model.turns(name).length, isAsked ? 4 : 3);
    assertEquals(times(model.turns().at(-1).text, "Token budget: "), isAsked ? 2 : 0);
  });
}

const IN_PROCESS_RUNS = [
  [85_000, 0.7, { via: "workflow", workers: 40, requests: 3, growth: 0 }],
  [85_000, 0.7, { via: "workflow", workers: 40, requests: 3, growth: 0, atOnce: 16 }],
  [1_000_000, 0.85, { via: "workflow", workers: 40, requests: 9 }],
  [1_000_000, 0.85, { via: "workflow", workers: 40, requests: 9, atOnce: 16 }],
  [600_000, 0.65, { via: "background", workers: 12, requests: 9, delayMs: staggered }],
];

for (const [version, runs] of [["2.1.287", [IN_PROCESS_RUNS[1]]], [NEWEST, IN_PROCESS_RUNS]]) {
  for (const [ceiling, least, options] of runs) {
    const pace = options.atOnce ? `, ${options.atOnce} at once,` : "";
    const title =
      `${version}, in process: ${options.workers} ${options.via} workers${pace} under ${ceiling}`;
    Deno.test(`${title} all report`, async () => {
      const fan = await run(version, "in process", ceiling, options);
      assertWithin(fan.ratio, least, 1);
      assertEquals(fan.reported(), fan.started());
      assertEquals(fan.outcome.systemMessages.length, 1);
      const notes = fan.readBy("lead").match(/(?<=Tasks that never started \()\d+/g) ?? [];
      const named = notes.reduce((sum, count) => sum + Number(count), 0);
      assertEquals(named, options.workers - fan.started().length);
    });

    if (version !== NEWEST) continue;
    Deno.test(`${title} are stopped if they ignore the note`, async () => {
      const fan = await run(version, "in process", ceiling, { ...options, onNote: "ignore" });
      assertWithin(fan.ratio, 0.65, 1);
    });
  }
}

Deno.test("usage agrees with ccusage after a fan-out and a workflow", async () => {
  using world = createWorld();
  for (const via of ["foreground", "workflow"] as const) {
    await using model = startModel(fanOut({ via, workers: 3, requests: 3 }).script);
    await runClaude(world, model, "Fan out.");
  }
  const { totals } = JSON.parse((await world.run(await ccusage())).stdout);
  assertEquals(await world.tokens(`${world.home}/.claude/projects`), {
    total: totals.totalTokens,
    input: totals.inputTokens,
    output: totals.outputTokens,
    cacheRead: totals.cacheReadTokens,
    cacheWrite: totals.cacheCreationTokens,
  });
});
