// Revival in the turn, behind a gateway that takes a quarter of what the client believes.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { listFolder } from "../../hooks/files.ts";
import { runClaude } from "../rig/claude.ts";
import { dispatch } from "../rig/fan_out.ts";
import { PROMPT_TOO_LONG } from "../rig/model.ts";
import { assertPaired, linesOf, read, SMALL_MODEL, strictModel, WINDOW } from "../rig/window.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install } from "./routes.ts";

const TASK = "Compare the files.";

async function behindGateway(world, version, script, args = SMALL_MODEL) {
  await install(world, "in process");
  await using model = strictModel((request) => {
    return request.kind === "turn" ? script(request) : { text: `<summary>${TASK}</summary>` };
  }, WINDOW / 4);
  const run = await runClaude(world, model, TASK, { version, args });
  assertRanCleanly(world, "in process");
  const lines = run.systemMessages.filter((line) => line.includes("was too long"));
  return { ...run, model, lines };
}

const files = (world, ...names) =>
  names.map((name) => read(world.write(name, linesOf(name).join("\n"))));
const SMALL_STEP = [{ name: "Bash", input: { command: "true" } }];

const STORIES = {
  "compaction fails": (world) => [files(world, "a", "b", "c"), files(world, "d", "e", "f")],
  "compaction keeps too much": (world) => [SMALL_STEP, SMALL_STEP, files(world, "a", "b", "c")],
};

for (const version of ["2.1.287", "2.1.358"]) {
  for (const [story, stepsIn] of Object.entries(STORIES)) {
    Deno.test(`the turn finishes with its task when ${story} (${version})`, async () => {
      using world = createWorld();
      const steps = stepsIn(world);
      const { result, model, lines, sessionId } = await behindGateway(
        world,
        version,
        () => ({ calls: steps.shift() }),
      );
      assertEquals([result, lines.length, steps], ["Done.", 1, []]);
      const last = model.turns().at(-1);
      assert(last.text.includes(TASK) && last.text.includes("\ta 1 "));
      assertPaired(last);
      const projects = `${world.home}/.claude/projects`;
      const transcript = `${projects}/${listFolder(projects)[0].name}/${sessionId}.jsonl`;
      assert(world.read(transcript).includes("\\ta 850 "));

      const resume = [...SMALL_MODEL, "--resume", sessionId];
      const resumed = await behindGateway(world, version, () => {}, resume);
      assertEquals(resumed.result, "Done.");
      assert(resumed.model.turns().at(-1).text.includes(TASK));
      assertPaired(resumed.model.turns().at(-1));
      // On 2.1.287 a resumed session is too long at first, and gets over it again.
      if (version !== "2.1.287") assertEquals(resumed.model.requests.length, 1);
    });
  }
}

Deno.test("a subagent is revived too", async () => {
  using world = createWorld();
  const steps = { lead: [dispatch("foreground", ["sub"])], sub: [files(world, "a", "b", "c")] };
  const { model, lines } = await behindGateway(world, "2.1.358", ({ agent }) => {
    const calls = steps[agent].shift();
    return calls ? { calls } : { text: `Report of ${agent}.` };
  });
  assertMatch(lines.join(), /^A subagent's/);
  assertMatch(model.turns().at(-1).news, /Report of sub/);
});

Deno.test("a compaction that is enough is left as it is", async () => {
  using world = createWorld();
  const steps = [files(world, "a"), SMALL_STEP, [
    read(files(world, "b")[0].input.file_path, { limit: 300 }),
  ]];
  const { result, model, lines } = await behindGateway(
    world,
    "2.1.358",
    () => ({ calls: steps.shift() }),
  );
  assert(model.requests.some(({ kind }) => kind === "compaction"));
  assertEquals([result, lines], ["Done.", []]);
});

Deno.test("a turn is revived once", async () => {
  using world = createWorld();
  const steps = [{ calls: files(world, "a", "b", "c") }, { calls: files(world, "d") }];
  const { result, lines } = await behindGateway(
    world,
    "2.1.358",
    () => steps.shift() ?? PROMPT_TOO_LONG,
  );
  assertMatch(result, /too long/);
  assertEquals(lines.length, 1);
});
