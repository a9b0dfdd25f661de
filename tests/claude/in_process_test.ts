// What only the in-process route has: its screen, and the command hooks to fall back on.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { claudePath, NEWEST, openClaude, runClaude, startClaude } from "../rig/claude.ts";
import { dispatch, fanOut } from "../rig/fan_out.ts";
import { startModel, workerPrompt } from "../rig/model.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install } from "./routes.ts";

const bash = (command: string) => ({ name: "Bash", input: { command } });
const usage = { input: 1000 };
const status = (world, ...args) => world.json(["budget", "status", "--json", ...args]);

Deno.test("/budget starts, shows, raises and ends a budget mid-turn", async () => {
  using world = createWorld();
  let [cost, isOver] = [0, false];
  await using model = startModel(({ kind }) => {
    const usage = { input: cost };
    if (kind === "turn") cost = 0;
    return kind !== "turn" || isOver
      ? { text: "All over." }
      : { calls: [bash("sleep 0.3")], usage };
  });
  await install(world, "in process");
  await using screen = await openClaude(world, model);
  await screen.type("Keep working.");
  await until(() => model.turns().length > 0);

  await screen.type("/budget start 100k");
  await screen.waitFor("Started the budget for this session");
  cost = 20_000;
  await screen.waitFor("20,000 of 100,000 tokens");
  await screen.type("/budget");
  await screen.waitFor("Outcome");
  await screen.type("/budget set +900k");
  await screen.waitFor("20,000 of 1,000,000 tokens (2%), ok");
  await screen.type("/budget end");
  await screen.waitFor("Ended the budget");
  isOver = true;
  await screen.waitFor("All over.");
  assert(!model.turns().at(-1).text.includes("Outcome"));
  assertRanCleanly(world, "in process");
});

Deno.test("two sessions under a folder's budget share its ceiling", async () => {
  using world = createWorld();
  const fans = [1, 2].map(() => fanOut({ via: "workflow", workers: 20, requests: 5 }));
  await using one = startModel(fans[0].script);
  await using two = startModel(fans[1].script);
  await install(world, "in process");
  await world.ok(["budget", "start", "500k"]);
  await Promise.all([one, two].map((model) => runClaude(world, model, "Fan out.")));
  const { spent } = await status(world);
  assertEquals(spent, one.totals().total + two.totals().total);
  assert(400_000 < spent && spent <= 500_000, `spent ${spent}`);
  for (const fan of fans) assertEquals(fan.reported(), fan.started());
  assertRanCleanly(world, "in process");
});

Deno.test("another terminal starts and ends a budget in a running session", async () => {
  using world = createWorld();
  await using model = startModel(({ news }) => ({
    calls: news.includes("Work.") ? [bash("true")] : [],
    usage,
  }));
  await install(world, "in process");
  await using claude = await startClaude(world, model);
  await claude.send("Work.");
  await world.ok(["budget", "start", "1100"]);
  await claude.send("Work.");
  assertStringIncludes(model.turns().at(-1).text, "[hookkit]");
  await world.ok(["budget", "end"]);
  const before = model.turns().length;
  await claude.send("Work.");
  const told = model.turns().slice(before).map(({ news }) => news.includes("is running out"));
  assertEquals(told, [false, false]);
  assertEquals((await status(world)).spent, 1000);
});

const BREAKS = {
  "does not load": (source) => `${source}\nthis is not JavaScript`,
  "cannot start hookkit": (source) => source.replaceAll('"serve"', '"broken"'),
};
for (const [name, damage] of Object.entries(BREAKS)) {
  Deno.test(`the command hooks take over if the module ${name}`, async () => {
    using world = createWorld();
    await using model = startModel(({ number, text }) => ({
      calls: number < 12 && !text.includes("your last reply") ? [bash("sleep 0.15")] : [],
      usage,
    }));
    await install(world, "in process");
    const module = `${world.home}/.claude/skills/hookkit/hooks/register.js`;
    world.write(module, damage(world.read(module)));
    const env = { HOOKKIT_BUDGET: "12500" };
    assertEquals((await runClaude(world, model, "Work.", { env })).hookErrors, []);
    assertEquals((await status(world)).spent, model.totals().total);
    assertStringIncludes(model.turns().at(-1).text, "is running out");
  });
}

Deno.test("a session that changes route at each resume is counted once", async () => {
  using world = createWorld();
  await using model = startModel(({ number }) => ({
    calls: number % 2 ? [bash("true")] : [],
    usage,
  }));
  await install(world, "in process");
  const env = { HOOKKIT_BUDGET: "1m" };
  const { sessionId } = await runClaude(world, model, "Go.", { version: "2.1.163", env });
  for (const version of [NEWEST, "2.1.163", NEWEST]) {
    await runClaude(world, model, "Go on.", { version, env, args: ["--resume", sessionId] });
    assertEquals((await status(world)).spent, model.totals().total);
  }
});

Deno.test("an older claude started from inside a newer one uses its own command hooks", async () => {
  using world = createWorld();
  const inner = `${await claudePath("2.1.163")} -p '${workerPrompt("inner")}' </dev/null`;
  await using model = startModel(({ agent, number }) => ({
    calls: agent === "lead" && number === 1 ? [bash(`ANTHROPIC_API_KEY=dummy ${inner}`)] : [],
    usage,
  }));
  await install(world, "in process");
  await world.ok(["budget", "start", "1m"]);
  await runClaude(world, model, "Go.");
  assertEquals(model.turns("inner").length, 1);
  assertEquals((await status(world)).spent, 3000);
});

Deno.test("a budget covers a nested claude, /clear, and a resume in another process", async () => {
  using world = createWorld();
  const inner = `ANTHROPIC_API_KEY=dummy ${await claudePath()} -p '${
    workerPrompt("inner")
  }' </dev/null`;
  await using model = startModel(({ news }) => ({
    calls: news.includes("Nest.") ? [bash(inner)] : [],
    usage,
  }));
  await install(world, "in process");
  await using claude = await startClaude(world, model, { env: { HOOKKIT_BUDGET: "1m" } });
  const first = await claude.send("Nest.");
  await claude.send("/clear");
  await claude.send("Anew.");
  await runClaude(world, model, "The old one.", { args: ["--resume", first.sessionId] });
  const { sessionId } = await claude.send("Go on.");
  await claude.end();
  assertEquals((await status(world, "--session", sessionId)).spent, model.totals().total);
});

Deno.test("the lead's wake-ups are reserved when it dispatches with no flag", async () => {
  using world = createWorld();
  const fan = fanOut({ via: "default", requests: 2, delayMs: (worker) => 300 * worker });
  await using model = startModel((request) => ({
    ...fan.script(request),
    ...request.agent === "lead" && { usage: { input: request.number === 1 ? 4250 : 8500 } },
  }));
  await install(world, "in process");
  await runClaude(world, model, "Fan out.", { env: { HOOKKIT_BUDGET: "170k" } });
  assert(model.turns().length > 2, "the workers ran in the background");
  assert(model.totals().total <= 170_000, `spent ${model.totals().total}`);
  assertEquals(fan.reported(), fan.started());
});

Deno.test("workers that hand in through a schema are not listed as undone", async () => {
  using world = createWorld();
  const [call] = dispatch("workflow", ["a", "b", "c", "d", "e", "f"]);
  call.input.script = call.input.script.replace(
    "agent(p)",
    'agent(p, { schema: { type: "object" } })',
  );
  const handedIn = new Set();
  await using model = startModel(({ agent, number, text }) => {
    if (agent === "lead") return { calls: number === 1 ? [call] : [], usage };
    if (!text.includes("[hookkit]")) return { calls: [bash("true")], usage };
    handedIn.add(agent);
    return { calls: [{ name: "StructuredOutput", input: {} }], usage };
  });
  await install(world, "in process");
  await runClaude(world, model, "Fan out.", { env: { HOOKKIT_BUDGET: "12k" } });
  const [note] = model.turns().at(-1).text.match(/Tasks that never started.*/);
  assertStringIncludes(note, `(${6 - handedIn.size}): Do your part.`);
});
