// In process, spawns wait so that what starts can finish, and what never started can be resumed.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { openClaude, runClaude, startClaude } from "../rig/claude.ts";
import { dispatch, fanOut, usageOf } from "../rig/fan_out.ts";
import { startModel, workerPrompt } from "../rig/model.ts";
import { replay } from "../rig/replay.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install } from "./routes.ts";

const bash = (command: string) => ({ name: "Bash", input: { command } });
const names = (count: number) => Array.from({ length: count }, (_, index) => `w${index + 1}`);
const env = { CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS: "12" };

function workflow(body: string) {
  const meta = { name: "flow", description: "Flow", phases: [{ title: "Work" }] };
  const script = `export const meta = ${JSON.stringify(meta)};\n${body}`;
  return { name: "Workflow", input: { script } };
}

Deno.test("a workflow of real subagents under 4usd ends between $3 and $4.08 with every report", async () => {
  using world = createWorld();
  const fan = replay(1, "workflow", 12);
  await using model = startModel(fan.script);
  await install(world, "in process");
  const options = { env: { ...env, HOOKKIT_BUDGET: "4usd" } };
  const { events } = await runClaude(world, model, "Fan out.", options);
  const usd = events.findLast(({ type }) => type === "result").total_cost_usd;
  assert(3 <= usd && usd <= 4.08, `spent $${usd}`);
  assertEquals([fan.lost(), fan.count("not started") > 0], [[], true]);
  assertRanCleanly(world, "in process");
});

// 2.1.287 shows no spawn of a workflow.
for (const [version, via] of [["2.1.287", "background"], ["2.1.358", "workflow"]]) {
  Deno.test(`${version}: maxParallel holds back ${via} subagents, past the hook's time limit`, async () => {
    using world = createWorld();
    let [running, most] = [0, 0];
    await using model = startModel(({ agent, number }) => {
      if (agent === "lead") return { calls: number === 1 ? dispatch(via, names(5)) : [] };
      if (number > 1) return running--, { text: `Report of ${agent}.` };
      most = Math.max(most, ++running);
      return { calls: [bash(["w1", "w2"].includes(agent) ? "sleep 11" : "sleep 0.2")] };
    });
    await install(world, "in process");
    await world.ok(["budget", "start", "--max-parallel", "2", "20m"]);
    await runClaude(world, model, "Fan out.", { version, env });
    assertEquals([most, model.turns().at(-1).text.match(/Report of w\d/g).length >= 5], [2, true]);
    assertRanCleanly(world, "in process");
  });
}

Deno.test("with one slot, subagents that start subagents do not deadlock", async () => {
  using world = createWorld();
  await using model = startModel(({ agent, number }) => {
    const children = { lead: ["a", "b"], a: ["a1", "a2"], b: ["b1"] }[agent];
    return number === 1 && children ? { calls: dispatch("foreground", children) } : {};
  });
  await install(world, "in process");
  await world.ok(["budget", "start", "--max-parallel", "1", "20m"]);
  await runClaude(world, model, "Fan out.");
  const started = new Set(model.requests.map(({ agent }) => agent));
  assertEquals([...started], ["lead", "a", "a1", "a2", "b", "b1"]);
});

Deno.test("an interrupt ends the wait, and the held subagents never start", async () => {
  using world = createWorld();
  await using model = startModel(({ kind, agent, number, news }) => {
    if (kind !== "turn") return;
    if (agent === "w1") return { calls: number === 1 ? [bash("sleep 4")] : [] };
    if (news.includes("Fan out.")) return { calls: dispatch("foreground", names(3)) };
    if (news.includes("Again.")) return { calls: dispatch("foreground", ["later"]) };
    return { text: agent === "lead" && model.turns("later").length > 0 ? "All over." : "Noted." };
  });
  await install(world, "in process");
  await world.ok(["budget", "start", "--max-parallel", "1", "20m"]);
  await using screen = await openClaude(world, model);
  await screen.type("Fan out.");
  await until(() => model.turns("w1").length > 0, screen.screen);
  await screen.waitFor("2 waiting");
  await screen.press("Escape");
  await screen.waitFor("Interrupted");
  await screen.type("Again.");
  await screen.waitFor("All over.");
  assertEquals(["w2", "w3", "later"].map((name) => model.turns(name).length), [0, 0, 1]);
});

Deno.test("after a raise, a resumed workflow runs the tasks that never started", async () => {
  using world = createWorld();
  const fan = fanOut({ firstTokens: 10_000, growth: 0, requests: 10 });
  const prompts = JSON.stringify(names(12).map(workerPrompt));
  const call = workflow(`const all = await parallel(${prompts}.map((p) => () => agent(p)));
return all.filter(Boolean).length + " done";`);
  await using model = startModel((request) => {
    if (request.agent !== "lead") return fan.script(request);
    const [, scriptPath, resumeFromRunId] = request.news.match(
      /never started, call Workflow\(\{scriptPath: ['"](.*?)['"], resumeFromRunId: ['"](.*?)['"]/,
    ) ?? [];
    const resume = scriptPath && [{ name: "Workflow", input: { scriptPath, resumeFromRunId } }];
    return { calls: request.number === 1 ? [call] : resume, usage: { input: 1000 } };
  });
  await install(world, "in process");
  await world.ok(["budget", "start", "450k"]);
  await using claude = await startClaude(world, model, { env });
  const hasRead = (text) => () => model.turns().at(-1).text.includes(text);
  await claude.send("Fan out.");
  await until(hasRead("Tasks that never started"));
  const first = fan.started().length;
  assert(hasRead(`${first} done`)() && hasRead(`never started (${12 - first})`)());
  assertStringIncludes(await world.ok(["budget", "status"]), `Never started (${12 - first})`);

  await world.ok(["budget", "set", "+20m"]);
  await claude.send("Go on.");
  await until(hasRead("12 done"), () => model.turns().at(-1).text.slice(-3000));
  assert(names(12).every((name) => model.turns(name).length <= 10), "none ran twice");
});

Deno.test("a first stage's findings reach the main agent when the second is refused", async () => {
  using world = createWorld();
  const call = workflow(`const ask = (p) => agent(p, { schema: { type: "object" } });
const found = await parallel(${
    JSON.stringify(names(2).map(workerPrompt))
  }.map((p) => () => ask(p)));
return (await ask(${JSON.stringify(workerPrompt("judge"))})).verdict;`);
  await using model = startModel(({ agent, number }) => {
    if (agent === "lead") return { calls: number === 1 ? [call] : [] };
    const input = { finding: `Finding of ${agent}` };
    return { calls: [{ name: "StructuredOutput", input }], usage: { input: 46_000 } };
  });
  await install(world, "in process");
  await runClaude(world, model, "Go.", { env: { ...env, HOOKKIT_BUDGET: "100k" } });
  assertEquals(model.turns("judge"), []);
  assertMatch(model.turns().at(-1).text, /Finding of w1.*Finding of w2/s);
});

// In process, subagents that look too large to finish together are not all started.
for (
  const [route, promptTokens, areAllStarted] of [["command hooks", 15_000, true], [
    "in process",
    0,
    true,
  ], ["in process", 15_000, false]]
) {
  Deno.test(`${route}: subagents of ${promptTokens} more tokens that read five large files all report`, async () => {
    using world = createWorld();
    const files = ["a", "b", "c", "d", "e"].map((name) =>
      world.write(
        name,
        `${name} is one line of source code, as long as lines of code are.\n`.repeat(980),
      )
    );
    const calls = files.map((file_path) => ({ name: "Read", input: { file_path } }));
    await using model = startModel(({ kind, agent, number, text, news }) => {
      if (kind !== "turn") return;
      const usage = usageOf(
        Math.ceil(text.length / 3.7) + promptTokens,
        Math.ceil(news.length / 3.7),
      );
      if (agent === "lead") {
        return { usage, calls: number > 1 ? [] : dispatch("foreground", names(6)) };
      }
      if (number > 3 || text.includes("Report now")) return { usage, text: `Report of ${agent}.` };
      return { usage, calls: number === 1 ? calls : [bash("true")] };
    });
    await install(world, route);
    await runClaude(world, model, "Fan out.", { env: { HOOKKIT_BUDGET: "900k" } });
    const started = names(6).filter((name) => model.turns(name).length > 0);
    const reported = started.filter((name) => model.turns().at(-1).text.includes(`of ${name}.`));

    assert(started.length >= 2);
    assertEquals(reported, areAllStarted ? names(6) : started);
    assert(model.totals().total <= 1.02 * 900_000, `spent ${model.totals().total}`);
  });
}

Deno.test("forks of a 200k main agent stay under the ceiling", async () => {
  using world = createWorld();
  const fork = (call) => ({ ...call, input: { ...call.input, subagent_type: "fork" } });
  let forkRequests = 0;
  await using model = startModel(({ kind, number, text, body }) => {
    if (kind !== "turn") return;
    const usage = usageOf(200_000, 1000);
    if (number === 1) return { usage, calls: dispatch("default", names(4)).map(fork) };
    const isFork = JSON.stringify(body.messages).includes("fork-boilerplate");
    if (isFork) forkRequests++;
    return { usage, calls: isFork && !text.includes("Report now") ? [bash("true")] : [] };
  });
  await install(world, "in process");
  const forking = { HOOKKIT_BUDGET: "1.5m", CLAUDE_CODE_FORK_SUBAGENT: "1" };
  await runClaude(world, model, "Fan out.", { env: forking, args: ["--model", "opus[1m]"] });
  assert(forkRequests > 0, model.turns()[1].news);
  assert(model.totals().total <= 1.02 * 1_500_000, `spent ${model.totals().total}`);
});

Deno.test("a main agent that grew fast still finishes ten tasks that the budget pays for", async () => {
  using world = createWorld();
  const fan = fanOut({ workers: 10, requests: 5 });
  await using model = startModel((request) => {
    const { kind, agent, number } = request;
    if (agent !== "lead" || kind !== "turn") return fan.script(request);
    const usage = usageOf([20_000, 70_000][number - 1] ?? 120_000, number > 3 ? 500 : 50_000);
    const calls = number < 3 ? [bash("true")] : number > 3 ? [] : dispatch("background", names(10));
    return { usage, calls };
  });
  await install(world, "in process");
  await runClaude(world, model, "Fan out.", { env: { HOOKKIT_BUDGET: "3m" } });
  assertEquals(names(10).map((name) => model.turns(name).length), Array(10).fill(5));
});
