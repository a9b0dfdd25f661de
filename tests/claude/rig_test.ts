// The rig itself, on the real client and without hookkit.
import { assert, assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import { openClaude, runClaude, startClaude } from "../rig/claude.ts";
import { fanOut } from "../rig/fan_out.ts";
import { PROMPT_TOO_LONG, startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";

for (const via of ["foreground", "background", "workflow"]) {
  Deno.test(`every worker of a ${via} fan-out reports`, async () => {
    using world = createWorld();
    const plan = fanOut({ via, workers: 3, requests: 2 });
    await using model = startModel(plan.script);
    const run = await runClaude(world, model, "Fan out.");
    assertEquals(run.result, "Collected 3 reports.");
    assertEquals(plan.started(), ["w1", "w2", "w3"]);
    assertEquals(model.turns("w2")[1].results, [{ text: "working", isError: false }]);
    assertEquals(model.totals(({ agent }) => agent !== "lead").total, 3 * (4250 + 5750));
  });
}

Deno.test("a session takes prompts, /compact and /clear in turn", async () => {
  using world = createWorld();
  await using model = startModel(({ news }) => news.includes("Too much.") ? PROMPT_TOO_LONG : {});
  await using session = await startClaude(world, model);
  const first = await session.send("One.");
  await session.send("/compact");
  await session.send("/clear");
  assertNotEquals((await session.send("Two.")).sessionId, first.sessionId);
  assertEquals(model.requests.map(({ kind }) => kind), ["turn", "compaction", "turn"]);
  assertMatch((await session.send("Too much.")).result, /too long/);
});

Deno.test("a run shows what hooks said, and its shell has no Node or Deno", async () => {
  using world = createWorld();
  const hooks = ["exit 1", `echo '{"systemMessage":"Hello."}'`]
    .map((command) => ({ type: "command", command }));
  world.write(`${world.home}/.claude/settings.json`, { hooks: { Stop: [{ hooks }] } });
  const calls = [{ name: "Bash", input: { command: "command -v node deno hookkit" } }];
  await using model = startModel(({ number }) => number === 1 ? { calls } : {});
  const run = await runClaude(world, model, "Look.");
  assertEquals(run.hookErrors.length, 1);
  assertEquals(run.systemMessages, ["Hello."]);
  assertEquals(model.turns()[1].results[0].text, `${world.bin}/hookkit`);
});

Deno.test("the interactive screen shows the model's answer", async () => {
  using world = createWorld();
  await using model = startModel(() => ({ text: "Forty-two." }));
  await using terminal = await openClaude(world, model);
  await terminal.type("What is the answer?");
  await terminal.waitFor("Forty-two.");
  assert(model.turns()[0].news.includes("What is the answer?"));
});
