// Pausing to ask, on the real client's interactive screen.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { openClaude, runClaude } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { startRunaway } from "../rig/runaway.ts";
import { pause } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";
import { install } from "./routes.ts";

Deno.test("with no config, four agents wait at each $25 for one question, until told not to ask", async () => {
  await using run = await startRunaway({ failing: ["b"], requests: 22 });
  let from = 0;
  for (const key of ["1", "3"]) {
    await run.asked();
    const [held, requests] = [run.dollars(), run.model.requests.length];
    assert(held >= from + 25 && held <= from + 25 + 4, `$${held} after $${from}`);
    await pause(1500);
    assertEquals(run.model.requests.length, requests);
    await run.answer(key);
    from = held;
  }
  await run.finished();

  assertEquals(["a", "b", "c"].map((name) => run.model.turns(name).length), [22, 22, 22]);
  assertEquals((await run.log("asked")).length, 2);
  assertEquals(await run.log("answered"), ["Go on", "Don't ask again in this session"]);
});

for (const [how, key] of [["Wrap up", "2"], ["a dismissal", "Escape"]]) {
  Deno.test(`at the check-in, ${how} brings every report and starts no held spawn`, async () => {
    // A held spawn is the first to hear of new spend, so here it is what asks.
    await using run = await startRunaway({
      requests: 100,
      budget: { maxParallel: 2, checkIn: "10usd" },
    });
    await run.asked();
    const held = run.dollars();
    await run.answer(key);
    await run.finished();

    // Two reports, and the main agent's replies to its refused spawn and to each of them.
    assert(run.dollars() <= held + 5, `$${run.dollars()} after $${held}`);
    assertEquals([run.started(), await run.log("answered")], [["a", "b"], ["Wrap up"]]);
  });
}

Deno.test("at a ceiling, Wrap up ends below it with every report", async () => {
  await using run = await startRunaway({
    budget: { usd: 30 },
    requests: 100,
    via: "workflow",
    leadRequests: 2,
  });
  await run.asked();
  await run.answer("2");
  await run.finished();

  assert(run.dollars() <= 30, `$${run.dollars()}`);
  assertEquals((await run.log("asked")).length, 1);
});

Deno.test("at a ceiling, a raise from another terminal ends the wait and closes the dialog", async () => {
  await using run = await startRunaway({ budget: { usd: 20 } });
  await run.asked();
  assert(run.dollars() <= 20, `$${run.dollars()}`);
  await run.world.ok(["budget", "set", "+200usd"]);
  await run.closed();
  await run.finished();

  assertEquals([await run.log("told"), await run.log("answered")], [[], []]);
  assertEquals(["a", "b", "c"].map((name) => run.model.turns(name).length), [10, 10, 10]);
});

Deno.test("at a ceiling, Go on doubles it, and the band, /budget and log fit 80 columns", async () => {
  const subagents = ["parser", "lexer", "that reads each file of the type checker twice"];
  await using run = await startRunaway({ budget: { usd: 30 }, subagents, leadRequests: 2 });
  assertMatch(await run.asked(), /\$2\d\.00 of \$30\.00/);
  await run.answer("1");
  await run.claude.waitFor(
    /█+░+ \$\d+\.00 of \$60\.00.*\n.*subagents: \d running, \d waiting, \d done/,
  );
  await run.finished();

  const requests = run.dollars();
  await run.claude.type("/budget");
  const screen = await run.claude.waitFor("list prices");
  assertMatch(screen, /: Worker that.*….*twice +finished +3,810,000 +\$10\.00/);
  assertEquals(run.dollars(), requests);
  const lines = `${await run.world.ok(["log"])}${await run.world.ok(["budget", "status"])}`.split(
    "\n",
  );
  assertEquals(lines.filter((line) => line.length > 80), []);
});

Deno.test("through command hooks the check-in is a line, and with nobody there it is nothing", async () => {
  using world = createWorld();
  await install(world, "command hooks");
  const calls = [{ name: "Bash", input: { command: "sleep 0.2" } }];
  await using model = startModel(({ kind, number }) => {
    if (kind !== "turn") return;
    return number % 6 === 0 ? { text: "All done." } : { usage: { output: 400_000 }, calls };
  });
  assertEquals((await runClaude(world, model, "Go.")).systemMessages, []);

  await using claude = await openClaude(world, model);
  await claude.type("Go.");
  assertMatch(
    await claude.waitFor(/All done[^]*· done/),
    /have spent \$\d\d\.00 since you last typed, and go on/,
  );
});
