// Budgets in percent of the plan, `hookkit run`, and what the user is told when a budget cannot hold.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { claudePath, environment, runClaude } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { planHeaders, SUBSCRIBED, throughReset } from "../rig/plan.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, ROUTES } from "./routes.ts";

const bash = (command: string) => ({ name: "Bash", input: { command } });
const usageAt = (request: number) => (
  { output: 500, cacheRead: 150_000 + 4000 * request, cacheWrite: 4000 }
);

/** An agent that ignores the wind-down, and works until it is told that this is its last reply. */
function work({ number, text }, call = bash("echo working")) {
  const usage = usageAt(number);
  return text.includes("your last reply") ? { usage, text: "Summary." } : { usage, calls: [call] };
}

Deno.test("a budget in percent of the plan counts on through the window's reset", async () => {
  using world = createWorld();
  await install(world, "in process");
  const headersAt = throughReset("claude");
  await using model = startModel((one) => ({ ...work(one), headers: headersAt(one.number) }));
  const run = await runClaude(world, model, "Go.", {
    env: { ...SUBSCRIBED, HOOKKIT_BUDGET: "12%" },
  });

  const { unit, spent } = await world.json(["budget", "status", "--json"]);
  assertEquals([unit, spent, model.turns().length, run.result], ["plan", 12, 13, "Summary."]);
  assertEquals(run.systemMessages.filter((text) => text.includes("does not hold")), []);
  assertRanCleanly(world, "in process");
});

Deno.test("a configured level of the plan is not passed", async () => {
  using world = createWorld();
  await install(world, "in process");
  world.write(`${world.home}/.config/hookkit/config.jsonc`, { budget: { plan: "90%" } });
  const reset = Math.floor(Date.now() / 1000) + 3600;
  await using model = startModel((one) => (
    { ...work(one), headers: planHeaders("claude", 82 + one.number, reset) }
  ));
  const { result } = await runClaude(world, model, "Go.", { env: SUBSCRIBED });

  assertMatch(model.turns()[6].news, /88% of 90% of the plan used. Wind down/);
  assertEquals([82 + model.turns().length, result], [90, "Summary."]);
});

for (const route of ROUTES) {
  Deno.test(`${route}: a budget that cannot hold gets one message, which names the cause`, async () => {
    using world = createWorld();
    await install(world, route);
    const noPlan = route === "in process" ? /does not hold: .*API key/ : /gives command hooks no/;
    const causes = [
      { budget: "lots", says: /"lots" is not an amount/, requests: 0 },
      { budget: "5", says: /no unit.*unquoted \$25/, requests: 0 },
      { budget: "30%", says: noPlan, requests: 2 },
      { budget: "5usd", name: "acme-1", says: /price of "acme-1" is not known/, requests: 2 },
    ];
    for (const { budget, name = "opus", says, requests } of causes) {
      await using model = startModel(({ number }) => (
        { usage: { input: 20_000 }, calls: number < 2 ? [bash("sleep 0.2")] : [] }
      ));
      const options = { env: { HOOKKIT_BUDGET: budget }, args: ["--model", name] };
      const { systemMessages } = await runClaude(world, model, "Go.", options);
      assertMatch(systemMessages.join("\n"), says);
      assertEquals([systemMessages.length, model.turns().length], [1, requests]);
    }
    assertMatch((await world.hookkit(["doctor"])).stdout, /price of "acme-1" is a guess/);
  });

  for (const how of ["hookkit run", "HOOKKIT_BUDGET"]) {
    Deno.test(`${route}: ${how} covers an agent that an agent starts`, async () => {
      using world = createWorld();
      await install(world, route);
      const claude = [
        await claudePath(),
        "--allowedTools",
        "Bash",
        "--permission-mode=acceptEdits",
        "-p",
      ];
      const child = bash(`${claude.join(" ")} '[worker:child]' </dev/null`);
      await using model = startModel((one) => {
        if (one.kind !== "turn") return;
        return work(one, one.agent === "lead" && one.number === 4 ? child : undefined);
      });
      const [env, stdin] = [environment(model), "Go."];
      const { code, stdout, stderr } = how === "hookkit run"
        ? await world.hookkit(["run", "--budget", "1usd", "--", ...claude], { env, stdin })
        : await world.run(claude, { env: { ...env, HOOKKIT_BUDGET: "1usd" }, stdin });

      const { usd } = await world.json(["usage", "--json"]);
      assert(model.turns("child").length > 3 && usd > 0.8 && usd <= 1.02, `$${usd}`);
      assertEquals(stdout, "Summary.\n");
      if (how !== "hookkit run") return;
      const summary = `hookkit: Spent $${usd.toFixed(2)} of $1.00. The budget cut work short.\n`;
      assertEquals([code, stderr], [3, summary]);
    });
  }
}

Deno.test("hookkit run exits as the agent does when the budget was enough", async () => {
  using world = createWorld();
  await install(world, "in process");
  await using model = startModel(() => ({ usage: { input: 50_000 } }));
  const command = [
    "run",
    "--budget",
    "5usd",
    "--",
    await claudePath(),
    "-p",
    "--output-format=json",
  ];
  const { code, stdout, stderr } = await world.hookkit(command, {
    env: environment(model),
    stdin: "Go.",
  });
  const usd = JSON.parse(stdout).total_cost_usd.toFixed(2);
  assertEquals([code, stderr], [0, `hookkit: Spent $${usd} of $5.00.\n`]);
});
