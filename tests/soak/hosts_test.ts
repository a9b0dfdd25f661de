// Real subagents' token counts on Codex and Gemini CLI, under a ceiling of half their cost.
import { assert, assertEquals } from "@std/assert";
import { costOf } from "../../lib/spend/usage.ts";
import { codex, gemini } from "../rig/drivers.ts";
import { seeded } from "../rig/random.ts";
import { stage } from "../rig/scenarios.ts";
import { drawSubagents, growthAfter } from "../rig/traces.ts";

const DRIVERS = { Codex: codex("v2", { config: "agents.max_threads = 8" }), "Gemini CLI": gemini };
const NAMES = ["w1", "w2", "w3", "w4", "w5", "w6"];
/** Gemini CLI ends a subagent after 20 requests, and both hosts cut a longer result. */
const [MAX_REQUESTS, MAX_RESULT_CHARS] = [19, 39_000];

for (const [host, driver] of Object.entries(DRIVERS)) {
  for (const seed of [1, 2, 3]) {
    Deno.test(`${host}: fan-out ${seed} keeps its reports and its ceiling`, async () => {
      // Neither provider has cache writes.
      const traces = drawSubagents(seeded(seed), "held out", NAMES.length).map((requests) =>
        requests.slice(0, MAX_REQUESTS)
          .map((usage) => ({ ...usage, input: usage.input + usage.cacheWrite, cacheWrite: 0 }))
      );
      const tokens = Math.round(traces.flat().reduce((sum, usage) => sum + costOf(usage), 0) / 2);
      const owed = (text: string) =>
        NAMES.filter((name) => play.model.turns(name).length > 0 && !text.includes(`of ${name}.`));

      await using play = await stage(driver, { budget: { tokens } }, ({ agent, number, text }) => {
        if (agent === "lead") {
          const usage = { input: 500, cacheRead: 15_000 + 500 * number, output: 100 };
          if (number === 1) return { usage, calls: NAMES.map(driver.spawn) };
          const waits = driver.wait && number < 30 && (number === 2 || owed(text).length > 0);
          return { usage, calls: waits ? [driver.wait] : [] };
        }
        const requests = traces[NAMES.indexOf(agent)];
        const usage = requests[number - 1];
        if (number === requests.length || text.includes("Report now")) {
          return { usage, ...driver.report(`Report of ${agent}.`) };
        }
        const chars = growthAfter(requests, number - 1) * 3.5 + 1;
        const count = Math.ceil(chars / MAX_RESULT_CHARS);
        const print = (_, part: number) =>
          driver.shell(
            `yes 'A line of part ${part} of what ${agent} reads in step ${number}.' | head -c ${
              Math.round(chars / count)
            }`,
          );
        return { usage, calls: Array.from({ length: count }, print) };
      });
      await play.run();
      const share = play.model.totals().total / tokens;
      const started = NAMES.filter((name) => play.model.turns(name).length > 0);
      console.log(`${share.toFixed(2)} of ${tokens}, with ${started.length} subagents`);
      assertEquals(owed(play.readBy()), []);
      // No result is cut on these hosts, so large ones just before the reports can pass the ceiling.
      assert(share <= 1.05, `spent ${share} of the ceiling`);
    });
  }
}
