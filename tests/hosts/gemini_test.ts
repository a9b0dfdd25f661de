import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { gemini } from "../rig/drivers.ts";
import { provideGemini, runGemini } from "../rig/gemini.ts";
import { installCopy, replaceWithScript, tree } from "../rig/install.ts";
import { inTurn, playScenarios, stage, times } from "../rig/scenarios.ts";
import { openTerminal, until } from "../rig/terminal.ts";

const COSTLY = { input: 12_000 };
const spawn = (...names: string[]) => ({ calls: names.map(gemini.spawn) });

/** The lead gives these replies, and each worker reports at once. */
const withWorkers = (...replies) => (request) =>
  request.agent === "lead" ? inTurn(...replies)(request) : gemini.report("Reported.");

playScenarios("Gemini CLI", gemini);

const FAULTS = {
  missing: (path) => Deno.removeSync(path),
  failing: (path) => replaceWithScript(path, "echo Broken >&2; exit 2"),
};

for (const [fault, cause] of Object.entries(FAULTS)) {
  Deno.test(`Gemini CLI: a ${fault} executable blocks no tool, and doctor finds it`, async () => {
    await using play = await stage(gemini, {}, withWorkers(spawn("w1")));
    cause(await installCopy(play.world, "other/hookkit", "--host", "gemini"));
    await gemini.run(play.world, play.model, "Go.");
    assertStringIncludes(play.readBy(), "Reported.");
    assertEquals((await play.world.hookkit(["doctor", "--host", "gemini"])).code, 1);
  });
}

Deno.test("Gemini CLI: a project install acts alone, and stands down for the user's", async () => {
  const install = (world) =>
    installCopy(world, "My Tools/it's $HOME/hookkit", "--host=gemini", "--scope=project");
  const script = withWorkers(spawn("a1"), spawn("a2"), {}, spawn("b1"), spawn("b2"));
  await using play = await stage({ ...gemini, install }, { budget: { maxAgents: 1 } }, script);
  await play.run();
  await gemini.install(play.world);
  await play.run();
  const refused = play.model.turns().map(({ news }) => news.includes("that is used up"));
  assertEquals(refused, [false, false, true, false, false, true]);
  assertStringIncludes(await play.world.ok(["doctor"]), "Gemini CLI 0.72.0 is on PATH");
});

Deno.test("Gemini CLI: workers that have ended free their slots", async () => {
  const script = withWorkers(spawn("a1", "a2", "a3"), spawn("b1", "b2"));
  await using play = await stage(gemini, { budget: { maxParallel: 2 } }, script);
  await play.run();
  assertEquals([times(play.readBy(), "Reported."), times(play.readBy(), "at a time")], [4, 1]);
});

Deno.test("Gemini CLI: a tool that fails gives the agent its error and the note", async () => {
  const read = (file_path) => ({ calls: [{ name: "read_file", input: { file_path } }] });
  const script = inTurn({ ...read("missing"), usage: COSTLY }, read("small"));
  await using play = await stage(gemini, { budget: { tokens: "1m", windDownAt: 0.01 } }, script);
  play.world.write("small", "Text.");
  await play.run();
  const [{ text, isError }] = play.model.turns()[1].results;
  assertMatch(text, /^File not found.*Wind down:/s);
  assertEquals([isError, times(play.readBy(), "Wind down:")], [true, 1]);
});

Deno.test("Gemini CLI: HOOKKIT_BUDGET holds on GitHub Actions, also with no ps", async () => {
  await using play = await stage(gemini, {}, inTurn({ calls: [gemini.shell(":")], usage: COSTLY }));
  Deno.removeSync(`${play.world.bin}/ps`);
  const env = { CI: "true", GITHUB_SHA: "0", HOOKKIT_BUDGET: "10k" };
  const { stderr } = await runGemini(play.world, play.model, "Go.", { env });
  assertEquals([times(play.readBy(), "your last reply"), /invalid/i.test(stderr)], [1, false]);
});

Deno.test("Gemini CLI on a terminal: the lead is stopped, and a budget outlives /clear", async () => {
  const work = { calls: [gemini.shell("echo working")], usage: COSTLY };
  const start = { calls: [gemini.shell("hookkit budget start 10k")] };
  await using play = await stage(gemini, {}, inTurn(start, work, work, work));
  const { world, model } = play;
  const { command, env } = await provideGemini(world, model);
  await using terminal = await openTerminal(world, [...command, "-i", "Go."], env);
  const screen = await terminal.waitFor("Agent execution stopped");
  assertMatch(screen, /is spent: 12,000 of 10,000.*was stopped\. To go on: hookkit budget set/s);
  assertStringIncludes(play.readBy(), "this session");
  assertEquals(times(play.readBy(), "your last reply"), 1);

  // The client drops a slash command that comes before its turn has ended.
  await until(async () => !/esc to cancel|Executing Hook/i.test(await terminal.screen()));
  await terminal.type("/clear");
  const [run] = tree(`${world.state}/runs`).filter((name) => name.endsWith(".json"));
  const sessions = () => JSON.parse(world.read(`${world.state}/runs/${run}`)).sessions;
  await until(() => sessions().length === 2, terminal.screen);
  // It also drops a prompt that comes before it has redrawn the screen.
  const sinceBanner = async () => (await terminal.screen()).split("Gemini CLI v").at(-1);
  await until(async () => !(await sinceBanner()).includes("was stopped"), terminal.screen);
  await terminal.type("Again.");
  await terminal.waitFor("The prompt was not sent");
  assertEquals(model.turns().length, 3);
});
