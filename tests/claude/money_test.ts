// Budgets in percent of the plan, `hookkit run`, and what the user is told when a budget cannot hold.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { claudePath, runClaude } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, ROUTES } from "./routes.ts";

const bash = (command: string) => ({ name: "Bash", input: { command } });
const WORK = bash("echo working");
/** Ten cents on the default model. */
const usage = { input: 1000, output: 3500, cacheRead: 30_000, cacheWrite: 4000 };
const SUBSCRIBED = { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "not-a-real-token" };
const isLast = (text: string) => text.includes("your last reply");

function planHeaders(percent: number, resetsInHours: number) {
  const inHours = (hours: number) => Math.floor(Date.now() / 3_600_000 + 1 + hours) * 3600;
  const fields = {
    status: "allowed",
    reset: inHours(resetsInHours),
    "5h-utilization": percent / 100,
    "5h-reset": inHours(resetsInHours),
    "7d-utilization": 0.2,
    "7d-reset": inHours(100),
  };
  return Object.fromEntries(
    Object.entries(fields).map((
      [key, value],
    ) => [`anthropic-ratelimit-unified-${key}`, `${value}`]),
  );
}

Deno.test("a budget in percent of the plan counts on through the window's reset", async () => {
  using world = createWorld();
  await install(world, "in process");
  // From 40% to 50%, and after the reset from 2% on.
  await using model = startModel(({ number, text }) => ({
    usage,
    calls: isLast(text) ? [] : [WORK],
    headers: number <= 6 ? planHeaders(38 + 2 * number, 0) : planHeaders(2 * (number - 6), 5),
  }));
  const run = await runClaude(world, model, "Go.", {
    env: { ...SUBSCRIBED, HOOKKIT_BUDGET: "20%" },
  });
  const { unit, spent } = await world.json(["budget", "status", "--json"]);
  console.log(run.systemMessages, await world.ok(["budget", "status"]));
  assertEquals([unit, spent], ["plan", 10 + 2 * (model.turns().length - 6)]);
  assert(spent >= 16 && spent <= 20, `${spent} points`);
  assertRanCleanly(world, "in process");
});

Deno.test("a configured level of the plan ends the work below it", async () => {
  using world = createWorld();
  await install(world, "in process");
  world.write(`${world.home}/.config/hookkit/config.jsonc`, { budget: { plan: "90%" } });
  await using model = startModel(({ number, text }) => (
    { usage, calls: isLast(text) ? [] : [WORK], headers: planHeaders(82 + number, 1) }
  ));
  const run = await runClaude(world, model, "Go.", { env: SUBSCRIBED });
  console.log(run.systemMessages, await world.ok(["budget", "status"]));
  const level = 82 + model.turns().length;
  assert(level >= 88 && level <= 90, `${level}%`);
});

const CAUSES = [
  { budget: "lots", says: /"lots" is not an amount.*not sent/, requests: 0 },
  { budget: "5", says: /no unit.*unquoted \$25/, requests: 0 },
  { budget: "30%", says: /percent of the plan does not hold: .*(API key|plugin)/, requests: 2 },
  { budget: "5usd", model: "acme-1", says: /price of "acme-1" is not known/, requests: 2 },
];

for (const route of ROUTES) {
  Deno.test(`${route}: a budget that cannot hold gets a message that names the cause`, async () => {
    using world = createWorld();
    await install(world, route);
    for (const { budget, model: name = "opus", says, requests } of CAUSES) {
      await using model = startModel(({ number }) => ({
        usage,
        calls: number < 2 ? [bash("sleep 0.2")] : [],
      }));
      const options = { env: { HOOKKIT_BUDGET: budget }, args: ["--model", name] };
      const { systemMessages, result } = await runClaude(world, model, "Go.", options);
      console.log(systemMessages, result);
      assertMatch([...systemMessages, result].join("\n"), says);
      assertEquals(model.turns().length, requests);
    }
    assertMatch((await world.hookkit(["doctor"])).stdout, /price of "acme-1" is a guess/);
  });

  for (const how of ["hookkit run", "HOOKKIT_BUDGET"]) {
    Deno.test(`${route}: ${how} covers an agent that an agent starts`, async () => {
      using world = createWorld();
      await install(world, route);
      const claude = `${await claudePath()} --allowedTools Bash --permission-mode acceptEdits -p`;
      await using model = startModel(({ kind, agent, number, text }) => {
        if (kind !== "turn") return;
        if (isLast(text)) return { usage, text: "Summary." };
        const startsChild = agent === "lead" && number === 4;
        return {
          usage,
          calls: [startsChild ? bash(`${claude} '[worker:child]' </dev/null`) : WORK],
        };
      });
      const env = {
        ANTHROPIC_BASE_URL: model.url,
        ANTHROPIC_API_KEY: "not-a-real-key",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
      };
      const command = claude.split(" ");
      const { code, stdout, stderr } = how === "hookkit run"
        ? await world.hookkit(["run", "--budget", "1.50usd", "--", ...command], {
          env,
          stdin: "Go.",
        })
        : await world.run(command, { env: { ...env, HOOKKIT_BUDGET: "1.50usd" }, stdin: "Go." });

      const [parent, child] = [model.turns().length, model.turns("child").length];
      console.log(code, stdout, stderr, parent, child);
      // A transcript may be one response behind.
      assert(
        child > 3 && parent + child <= (route === "in process" ? 15 : 17),
        `${parent} + ${child}`,
      );
      assertEquals(stdout, "Summary.\n");
      if (how !== "hookkit run") return;
      const spent = ((parent + child) / 10).toFixed(2);
      assertEquals([code, stderr], [
        3,
        `hookkit: Spent $${spent} of $1.50. The budget cut work short.\n`,
      ]);
    });
  }
}
