// Live dollars and `hookkit usage`, against what the real client says that it spent.
import { assert, assertEquals } from "@std/assert";
import { runClaude, startClaude } from "../rig/claude.ts";
import { dispatch } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, ROUTES } from "./routes.ts";

const WORK = { name: "Bash", input: { command: "echo working" } };
const SEARCH = { name: "WebSearch", input: { query: "prices" } };
const usage = { input: 900, output: 1500, cacheRead: 40_000, cacheWrite: 6000 };

const usageIn = (world, ...args) => world.json(["usage", ...args, "--json"]);
const resultOf = ({ events }) => events.findLast(({ type }) => type === "result");

function tokensOf({ modelUsage }): number {
  const kinds = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];
  return Object.values(modelUsage).flatMap((model) => kinds.map((kind) => model[kind]))
    .reduce((a, b) => a + b);
}

function transcriptOf(world, session: string): string {
  const [{ name }] = Deno.readDirSync(`${world.home}/.claude/projects`);
  return `${world.home}/.claude/projects/${name}/${session}.jsonl`;
}

function assertNear(ours: number, theirs: number, share: number): void {
  assert(Math.abs(ours - theirs) <= theirs * share, `$${ours} against the client's $${theirs}`);
}

for (const alias of ["opus", "sonnet", "haiku", "fable"]) {
  for (const route of ROUTES) {
    Deno.test(`${route}: live and from the table alone, dollars are within 1% on ${alias}`, async () => {
      using world = createWorld();
      await install(world, route);
      const replies = [
        { calls: [WORK], usage, cacheWrite1h: 4000 },
        { calls: [WORK], usage, fast: true },
        { calls: [WORK], usage: { ...usage, cacheRead: 250_000 } },
        {
          usage,
          webSearches: 1,
          iterations: [{ model: "claude-sonnet-5-5", usage: { input: 9e3 } }],
        },
      ];
      await using model = startModel(() => replies.shift());
      const env = { HOOKKIT_BUDGET: "100usd" };
      await using claude = await startClaude(world, model, { args: ["--model", alias], env });
      const run = await claude.send("Go.");
      // The session is still open, so it has not written its own total yet.
      let live;
      const isNear = async () => {
        live = await world.json(["budget", "status", "--json"]);
        return Math.abs(live.spent / resultOf(run).total_cost_usd - 1) <= 0.01;
      };
      await until(isNear, () => `$${resultOf(run).total_cost_usd}: ${JSON.stringify(live)}`, 5000);
      await claude.end();
      assertRanCleanly(world, route);

      // With the client's total in the file, any table would pass.
      const file = transcriptOf(world, run.sessionId);
      world.write(file, world.read(file).replace(/^.*"cost-state".*\n/gm, ""));
      const { total, usd, guessed, lowerBound } = await usageIn(world);
      assertEquals([replies, total, guessed], [[], tokensOf(resultOf(run)), []]);
      // A busy client may write a response's only row before the response has ended.
      const rows = world.read(file).trim().split("\n").map((line) => JSON.parse(line));
      assertEquals(
        lowerBound,
        rows.some(({ type, message }) => type === "assistant" && !message.stop_reason),
      );
      assertNear(usd, resultOf(run).total_cost_usd, 0.01);
    });
  }
}

Deno.test("usage: it has the client's totals through a search, a retry, forks and a recovery", async () => {
  using world = createWorld();
  const replies = [
    { usage, cut: "in-block" },
    { usage, calls: [SEARCH] },
    { usage: { input: 30_000 }, webSearches: 2 },
    { usage, calls: dispatch("foreground", ["w1", "w2"]) },
  ];
  await using model = startModel(() => replies.shift() ?? { usage });
  const own = {};
  let usd = 0;
  /** Runs a prompt, and checks each session's tokens and the dollars of all. */
  async function go(prompt: string, from?, ...flags: string[]) {
    const args = ["--allowedTools", "WebSearch", ...from ? ["--resume", from.session_id] : []];
    const result = resultOf(await runClaude(world, model, prompt, { args: [...args, ...flags] }));
    own[result.session_id] ??= 0;
    own[result.session_id] += tokensOf(result) - (from ? tokensOf(from) : 0);
    usd += result.total_cost_usd - (from?.total_cost_usd ?? 0);
    const report = await usageIn(world, "--by", "session");
    assertEquals(Object.fromEntries(report.rows.map(({ name, total }) => [name, total])), own);
    assertNear(report.usd, usd, 1e-4);
    assertEquals(report.lowerBound, false);
    return result;
  }

  const first = await go("Go.");
  assertEquals([replies, model.turns("w2").length], [[], 1]);
  await go("Go on.", first, "--fork-session");
  const compacted = await go("/compact", first);
  const read = { name: "Bash", input: { command: "seq 5000" } };
  replies.push({ usage: { input: 500 }, calls: [read, read, read, read] }, {
    usage: { input: 900 },
  });
  const fork = await go("Read it.", compacted, "--fork-session");
  const said = await world.ok([
    "recover",
    transcriptOf(world, fork.session_id),
    "--context-window",
    "30k",
  ]);
  const copy = said.match(/--resume (\S+)/)[1];
  assert(copy !== fork.session_id);
  await go("Go on.", { ...fork, session_id: copy });
});
