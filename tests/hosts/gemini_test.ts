import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { gemini } from "../rig/drivers.ts";
import { provideGemini, runGemini } from "../rig/gemini.ts";
import { copyExecutable, replaceWithScript } from "../rig/install.ts";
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
    const copy = copyExecutable(play.world, "other/hookkit");
    await play.world.run([copy, "install", "--host", "gemini"]);
    cause(copy);
    await gemini.run(play.world, play.model, "Go.");
    assertStringIncludes(play.readBy(), "Reported.");
    assertEquals((await play.world.hookkit(["doctor", "--host", "gemini"])).code, 1);
  });
}

Deno.test("Gemini CLI: a project install acts alone, and stands down for the user's", async () => {
  const install = (world) =>
    world.run([
      copyExecutable(world, "My Tools/it's $HOME/hookkit"),
      ...["install", "--host=gemini", "--scope=project"],
    ]);
  const script = withWorkers(spawn("a1"), spawn("a2"), {}, spawn("b1"), spawn("b2"));
  await using play = await stage({ ...gemini, install }, { budget: { maxAgents: 1 } }, script);
  await play.run();
  await gemini.install(play.world);
  await play.run();
  const refused = play.model.turns().map(({ news }) => news.includes("they are used up"));
  assertEquals(refused, [false, false, true, false, false, true]);
  assertStringIncludes(await play.world.ok(["doctor"]), "Gemini CLI 0.72.0 is on PATH");
});

Deno.test("Gemini CLI: workers that have ended free their slots", async () => {
  const script = withWorkers(spawn("a1", "a2", "a3"), spawn("b1", "b2"));
  await using play = await stage(gemini, { budget: { maxParallel: 2 } }, script);
  await play.run();
  assertEquals([times(play.readBy(), "Reported."), times(play.readBy(), "at a time")], [4, 1]);
});

Deno.test("Gemini CLI: a note waits for a result that will carry it", async () => {
  const read = (file_path) => ({ calls: [{ name: "read_file", input: { file_path } }] });
  const script = inTurn({ ...read("missing"), usage: COSTLY }, read("small"));
  await using play = await stage(gemini, { budget: { tokens: "1m", windDownAt: 0.01 } }, script);
  play.world.write("small", "Text.");
  await play.run();
  assertEquals(times(play.readBy(), "Wind down:"), 1);
});

Deno.test("Gemini CLI: a headless run that ignores the ceiling is stopped", async () => {
  await using play = await stage(gemini, { budget: { tokens: "30k" } }, ({ agent, number }) => {
    if (agent === "lead" && number === 1) return spawn("w1");
    if (agent !== "lead" && number > 5) return gemini.report("Reported.");
    const calls = ["a", "b"].map((word) => gemini.shell(`echo $((6 * 7)) ${word} ${number}`));
    return { calls: number < 9 ? calls : [], usage: COSTLY };
  });
  await play.run();
  // The host does not end a worker, but gives it the reason in place of each result.
  const { news } = play.model.turns("w1").at(-1);
  assert(news.includes("its worker was stopped") && !news.includes("42 a"), news);
  assertEquals([play.model.turns().length, times(play.readBy(), "your last reply")], [2, 1]);
});

Deno.test("Gemini CLI: HOOKKIT_BUDGET holds on GitHub Actions, also with no ps", async () => {
  await using play = await stage(gemini, {}, inTurn({ calls: [gemini.shell(":")], usage: COSTLY }));
  Deno.removeSync(`${play.world.bin}/ps`);
  const env = { CI: "true", GITHUB_SHA: "0", HOOKKIT_BUDGET: "10k" };
  const { stderr } = await runGemini(play.world, play.model, "Go.", { env });
  assertEquals([times(play.readBy(), "your last reply"), /invalid/i.test(stderr)], [1, false]);
});

Deno.test("Gemini CLI on a terminal: the lead goes on, and a budget outlives /clear", async () => {
  const work = { calls: [gemini.shell("echo working")], usage: COSTLY };
  const start = { calls: [gemini.shell("hookkit budget start 10k")] };
  const script = inTurn(start, work, work, { text: "Carried on." }, spawn("w1"), {
    text: "Ended.",
  });
  await using play = await stage(gemini, {}, script);
  const { command, env } = await provideGemini(play.world, play.model);
  await using terminal = await openTerminal(play.world, [...command, "-i", "Go."], env);
  assertStringIncludes(await terminal.waitFor("Carried on."), "hookkit budget set");
  assertStringIncludes(play.readBy(), "this session");
  assertEquals([times(play.readBy(), "Wind down:"), times(play.readBy(), "last reply")], [1, 0]);

  // The client drops a slash command that comes before its turn has ended.
  await until(async () => !/esc to cancel|Executing Hook/i.test(await terminal.screen()));
  await terminal.type("/clear");
  await until(
    () => [...Deno.readDirSync(`${play.world.state}/sessions`)].length === 2,
    terminal.screen,
  );
  // It also drops a prompt that comes before it has redrawn the screen.
  const sinceBanner = async () => (await terminal.screen()).split("Gemini CLI v").at(-1);
  await until(async () => !(await sinceBanner()).includes("Carried on."), terminal.screen);
  await terminal.type("Again.");
  await terminal.waitFor("Ended.");
  assertStringIncludes(play.readBy(), "Nothing was started.");
  assert(!play.readBy().includes("Carried on."));
});
