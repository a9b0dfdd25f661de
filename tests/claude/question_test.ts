// Pausing to ask, on the real client's interactive screen.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { startRunaway } from "../rig/runaway.ts";
import { pause } from "../rig/terminal.ts";
import { assertRanCleanly } from "./routes.ts";

Deno.test("with no config, four agents wait at $25 for one question, and then redo nothing", async () => {
  await using run = await startRunaway({ failing: ["b"] });
  await run.asked();
  const held = run.dollars();
  assert(held >= 25 && held <= 25 + 4, `$${held}`);
  await pause(1500);
  assertEquals(run.dollars(), held);

  await run.claude.press("Enter");
  await run.finished();

  assertEquals(["a", "b", "c"].map((name) => run.model.turns(name).length), [10, 10, 10]);
  assertEquals((await run.log("asked")).length, 1);
  assertRanCleanly(run.world, "in process");
});

Deno.test("a dismissed check-in wraps up, with every report", async () => {
  await using run = await startRunaway({ requests: 100 });
  await run.asked();
  const held = run.dollars();
  await run.claude.press("Escape");
  await run.finished();

  assert(run.dollars() <= held + 7, `$${run.dollars()} after $${held}`);
  assertRanCleanly(run.world, "in process");
});

Deno.test("a raise from another terminal ends the wait at a ceiling, and closes the dialog", async () => {
  await using run = await startRunaway({ env: { HOOKKIT_BUDGET: "30usd" }, requests: 15 });
  await run.asked();
  assert(run.dollars() <= 30);
  await run.world.ok(["budget", "set", "+200usd"]);
  await run.closed();
  await run.finished();

  assertEquals(await run.log("told"), []);
  assertRanCleanly(run.world, "in process");
});

Deno.test("going on at a ceiling raises it, and the band and /budget fit 80 columns", async () => {
  const subagents = ["parser", "lexer", "printer"];
  await using run = await startRunaway({
    env: { HOOKKIT_BUDGET: "30usd" },
    subagents,
    leadRequests: 2,
  });
  assertMatch(await run.asked(), /\$2\d\.00 of \$30\.00/);
  await run.claude.press("Enter");
  await run.claude.waitFor(
    /█+░+ \$\d+\.00 of \$60\.00.*\n.*subagents: \d running, \d waiting, \d done/,
  );
  await run.finished();
  const requests = run.dollars();
  await run.claude.type("/budget");
  const screen = await run.claude.waitFor("list prices");
  console.log(screen);
  assertMatch(screen, /Worker printer +finished +3,850,000 +\$10\.00/);
  assertEquals(run.dollars(), requests);
});
