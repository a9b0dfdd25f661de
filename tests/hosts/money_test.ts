// Budgets that span hosts, and Codex's plan.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { runClaude } from "../rig/claude.ts";
import { runCodex } from "../rig/codex.ts";
import { type Script, startModel } from "../rig/model.ts";
import { openai } from "../rig/openai.ts";
import { faultsOf } from "../rig/payloads.ts";
import { throughReset } from "../rig/plan.ts";
import { createWorld } from "../rig/world.ts";

const BASH = { name: "Bash", input: { command: "echo working" } };
const EXEC = { name: "exec_command", input: { cmd: "echo working" } };
const config = 'model = "gpt-5.5"';

/** Works in a growing context until it is told that this is its last reply. */
function worker(call: typeof BASH | typeof EXEC, growth: number) {
  return ({ kind, number, text }) => {
    if (kind !== "turn") return {};
    const usage = { input: growth, output: 500, cacheRead: 60_000 + growth * number };
    return text.includes("your last reply")
      ? { usage, text: "Summary." }
      : { usage, calls: [call] };
  };
}

Deno.test("Codex: a budget in percent of the plan counts on through the window's reset", async () => {
  using world = createWorld();
  const [work, headersAt] = [worker(EXEC, 1000), throughReset("codex")];
  await using model = startModel(
    (one) => ({ ...work(one), headers: headersAt(one.number) }),
    openai,
  );
  await world.ok(["install", "--host", "codex"]);
  const { stdout } = await runCodex(world, model, "Go.", {
    config,
    env: { HOOKKIT_BUDGET: "12%" },
  });

  const { unit, spent } = await world.json(["budget", "status", "--json"]);
  assertEquals([unit, spent, stdout], ["plan", model.turns().length - 1, "Summary.\n"]);
  // Codex writes a reading only after the tools have run, so hooks see it one request late.
  assert(spent >= 11 && spent <= 12 + 1, `${spent} points`);
  assertEquals(faultsOf(world), []);
});

Deno.test("three sessions at once on two hosts share a daily budget", async () => {
  using world = createWorld();
  // Midnight is hours away in one of these zones.
  world.env.TZ = new Date().getUTCHours() % 23 === 0 ? "Etc/GMT+6" : "UTC";
  world.write(`${world.home}/.config/hookkit/config.jsonc`, { budget: { daily: "3usd" } });
  const allStarted = Promise.withResolvers<void>();
  let started = 0;
  const together = (script: Script): Script => async (request) => {
    if (request.kind === "turn" && request.number === 1 && ++started === 3) allStarted.resolve();
    await allStarted.promise;
    return script(request);
  };
  await using one = startModel(together(worker(BASH, 2000)));
  await using two = startModel(together(worker(BASH, 5000)));
  await using three = startModel(together(worker(EXEC, 3000)), openai);
  await world.ok(["install", "--host", "claude"]);
  await world.ok(["install", "--host", "codex"]);
  const elsewhere = world.write(`${world.root}/other/file`, "").replace(/\/file$/, "");
  const [first, second, codex] = await Promise.all([
    runClaude(world, one, "Go."),
    runClaude(world, two, "Go.", { cwd: elsewhere }),
    runCodex(world, three, "Go.", { config }),
  ]);

  assertEquals([first.result, second.result, codex.stdout], ["Summary.", "Summary.", "Summary.\n"]);
  const { name, spent, usage } = await world.json(["budget", "status", "--json"]);
  const tokens = one.totals().total + two.totals().total + three.totals().total;
  assertEquals([name, usage.total, faultsOf(world)], ["daily", tokens, []]);
  assert(spent > 2.5 && spent <= 3.06, `$${spent}`);

  await world.ok(["budget", "set", "2usd", "--name", "daily"]);
  await using late = startModel(() => {});
  assertMatch((await runClaude(world, late, "Go.")).result, /daily budget is spent.*not sent/);
  assertEquals(late.turns(), []);
});
