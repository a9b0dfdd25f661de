// A question that stays open for longer than any of the host's watchdogs. It takes 22 minutes.
import { assertEquals, assertMatch } from "@std/assert";
import { assertRanCleanly } from "../claude/routes.ts";
import { DIALOG, startRunaway } from "../rig/runaway.ts";
import { pause } from "../rig/terminal.ts";

const WAIT_MS = 21.5 * 60_000;

const CASES = {
  "a busy main agent, and a failed tool": { failing: ["b"] },
  "a report that would wake the main agent": {
    subagents: ["a", "b", "c", "d", "e"],
    late: "e",
    requests: 7,
    leadRequests: 2,
  },
  "a workflow at its ceiling": {
    via: "workflow",
    env: { HOOKKIT_BUDGET: "24usd" },
    leadRequests: 2,
  },
};

Deno.test("a question outlasts the host's watchdogs", async () => {
  const outcomes = await Promise.allSettled(
    Object.entries(CASES).map(async ([name, options]) => {
      await using run = await startRunaway(options);
      console.log(new Date(), name, await run.asked());
      const held = run.dollars();
      for (const end = Date.now() + WAIT_MS; Date.now() < end; await pause(30_000)) {
        const screen = await run.claude.screen();
        console.log(new Date(), name, run.dollars(), held, DIALOG.test(screen));
        assertMatch(screen, DIALOG, name);
        assertEquals(run.dollars(), held, `${name}:\n${screen}`);
      }
      await run.claude.press("Enter");
      await run.finished();
      console.log(name, "FINISHED", await run.claude.screen());
      assertRanCleanly(run.world, "in process");
    }).map((one) =>
      one.catch((e) => {
        console.log("FAILED", e);
        throw e;
      })
    ),
  );
  assertEquals(outcomes.filter(({ status }) => status === "rejected"), []);
});
