// The question over a long time, on the real client. These take about half an hour.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { assertRanCleanly, install } from "../claude/routes.ts";
import { openClaude } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { DIALOG, startRunaway } from "../rig/runaway.ts";
import { pause, until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";

/** The host's longest watchdog takes 20 minutes. */
const WAIT_MS = 21.5 * 60_000;

const CASES = {
  "a busy main agent, and a failed tool": { failing: ["b"] },
  "a report that would wake the main agent": {
    subagents: ["a", "b", "c", "d", "e"],
    late: "e",
    requests: 7,
    leadRequests: 2,
  },
  "a workflow at its ceiling": { via: "workflow", budget: { usd: 24 }, leadRequests: 2 },
  "a held spawn": { budget: { maxParallel: 2, checkIn: "18usd" }, requests: 8 },
};

async function waitLong(name: string): Promise<void> {
  await using run = await startRunaway(CASES[name]);
  await run.asked();
  const held = run.dollars();
  for (const end = Date.now() + WAIT_MS; Date.now() < end; await pause(30_000)) {
    const screen = await run.claude.screen();
    assertMatch(screen, DIALOG, name);
    assertEquals(run.dollars(), held, `${name}:\n${screen}`);
  }
  // The host asks once for each subagent's progress label, and no hook sees that request.
  assert(run.model.requests.length <= held + run.started().length);
  await run.answer("1");
  await run.finished();
}

Deno.test("a question outlasts the host's watchdogs", async () => {
  const outcomes = await Promise.allSettled(Object.keys(CASES).map(waitLong));
  assertEquals(outcomes.filter(({ status }) => status === "rejected"), []);
});

Deno.test("a day of 3,000 steps in ordinary turns is never asked, and a runaway after it is", async () => {
  using world = createWorld();
  const read = { name: "Read", input: { file_path: world.write("notes.txt", "A line.\n") } };
  const stepsOfTurns = Array.from({ length: 60 }, (_, turn) => [4, 15, 31, 150][turn % 4]);
  let [turn, step] = [0, 0];
  await using model = startModel(({ kind }) => {
    if (kind !== "turn") return;
    const usage = { output: 800, cacheRead: 150_000 + 1000 * ++step, cacheWrite: 1000 };
    return step === stepsOfTurns[turn]
      ? { usage, text: `End of turn ${turn}.` }
      : { usage, calls: [read] };
  });
  await install(world, "in process");
  await using claude = await openClaude(world, model);
  for (; turn < stepsOfTurns.length; turn++, step = 0) {
    await claude.type("Go on with the task.");
    for (let seen = 0; seen < stepsOfTurns[turn]; seen = step) {
      await until(() => step > seen, claude.screen);
    }
    await claude.waitFor(`End of turn ${turn}.`);
    if (turn % 4 === 3) await claude.type("/clear");
  }
  const { usd } = await world.json(["usage", "--json"]);
  assert(usd > 150, `$${usd}`);
  assertEquals([model.turns().length, await world.json(["log", "--json"])], [3000, []]);

  await claude.type("Never stop.");
  const isAsked = async () => /have spent \$25\.\d\d/.test(await claude.screen());
  await until(isAsked, claude.screen, 600_000);
  assertRanCleanly(world, "in process");
});
