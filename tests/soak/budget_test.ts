// How much of a ceiling buys finished work, on traces that the forecast was not fitted to.
// Each test prints its figures.
import { assert, assertEquals } from "@std/assert";
import { install } from "../claude/routes.ts";
import { NEWEST, runClaude } from "../rig/claude.ts";
import { fanOut } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { seeded } from "../rig/random.ts";
import { replay } from "../rig/replay.ts";
import { simulateMany } from "../rig/simulation.ts";
import { createWorld } from "../rig/world.ts";

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

for (const route of ["in process", "command hooks", "Codex"]) {
  for (const unit of ["tokens", "usd"]) {
    Deno.test(`simulated, ${route}: 1,000 fan-outs under ceilings in ${unit}`, async () => {
      const figures = await simulateMany(1000, "held out", route, unit);
      console.log(route, unit, JSON.stringify(figures));
      assertEquals(figures.lostReports, 0);
      assert(figures.within >= 0.99 && figures.allFinish >= 0.99 && figures.inTime >= 0.9);
      if (route === "in process") assert(figures.toFinished >= 0.7);
    });

    Deno.test(`other traces, ${route}: 1,000 fan-outs under ceilings in ${unit}`, async () => {
      const figures = await simulateMany(1000, "other", route, unit);
      console.log(route, unit, JSON.stringify(figures));
      assertEquals(figures.lostReports, 0);
      assert(figures.within >= 0.99);
      if (route === "in process") assert(figures.toFinished >= 0.7);
    });
  }
}

Deno.test("twelve replays on the real client finish work, hold the ceiling and keep every report", async () => {
  const runs = [];
  for (let seed = 1; seed <= 12; seed++) {
    using world = createWorld();
    const random = seeded(1000 + seed);
    const via = seed % 2 ? "workflow" : "background";
    const fan = replay(seed, via, random.between(8, 30));
    const ceiling = Math.round(fan.tokens * (0.2 + 0.6 * random.fraction()));
    await using model = startModel(fan.script);
    await install(world, "in process");
    const env = { HOOKKIT_BUDGET: `${ceiling}`, CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS: "12" };
    await runClaude(world, model, "Fan out.", { env, args: ["--model", "opus[1m]"] });
    const [spent, toFinished] = [model.totals().total / ceiling, fan.toFinished() / ceiling];
    runs.push({ via, spent, toFinished, lost: fan.lost().length });
    console.log(runs.at(-1));
  }
  console.log("To finished tasks:", mean(runs.map(({ toFinished }) => toFinished)));
  assertEquals(runs.filter(({ spent, lost }) => spent > 1.02 || lost > 0), []);
  assert(mean(runs.map(({ toFinished }) => toFinished)) >= 0.55);
});

for (const version of ["2.1.163", NEWEST]) {
  Deno.test(`${version}, command hooks: background subagents use most of the ceiling`, async () => {
    const shares = [];
    for (let run = 0; run < 5; run++) {
      using world = createWorld();
      const fan = fanOut({ via: "background", delayMs: (worker) => 40 * worker });
      await using model = startModel(fan.script);
      await install(world, "command hooks", version);
      await runClaude(world, model, "Fan out.", { version, env: { HOOKKIT_BUDGET: "600k" } });
      shares.push(model.totals().total / 600_000);
    }
    console.log(version, shares);
    assert(shares.every((share) => 0.65 <= share && share <= 1.02));
  });
}
