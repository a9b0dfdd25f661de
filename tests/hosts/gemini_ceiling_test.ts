// The real Gemini CLI is stopped at the ceiling, however it was started and whatever its tools do.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { gemini } from "../rig/drivers.ts";
import { provideGemini } from "../rig/gemini.ts";
import type { ModelRequest, ToolCall } from "../rig/model.ts";
import { stage, times } from "../rig/scenarios.ts";
import { openTerminal } from "../rig/terminal.ts";

const CEILING = 150_000;
const CONFIG = { budget: { tokens: CEILING } };

const working = (step: number) => gemini.shell(`echo ${step}`);
const failing = (step: number) => ({ name: "read_file", input: { file_path: `missing-${step}` } });
const invalid = (step: number) => ({ name: "read_file", input: { wrong: step } });

/** An agent that ignores every note, and left alone spends four times the ceiling. */
function heedless(call: (step: number) => ToolCall) {
  return ({ number }: ModelRequest) => ({
    usage: { input: 1000, cacheRead: 18_000 + 1000 * number },
    calls: number < 20 ? [call(number)] : [],
  });
}

function assertHeld(spent: number) {
  assert(0.65 * CEILING <= spent && spent <= 1.02 * CEILING, `spent ${spent}`);
}

Deno.test("Gemini CLI: a main agent whose every tool fails is told, and then stopped", async () => {
  await using play = await stage(gemini, CONFIG, heedless(failing));
  await play.run();
  assertHeld(play.model.totals().total);
  assertStringIncludes(play.model.turns().at(-1).news, "This is your last reply");
});

Deno.test("Gemini CLI: a main agent whose calls fire no hook is stopped at a request", async () => {
  await using play = await stage(gemini, CONFIG, heedless(invalid));
  await play.run();
  assertHeld(play.model.totals().total);
});

/** The main agent starts one heedless subagent, and then sums up. */
function delegating(call: (step: number) => ToolCall) {
  return (request: ModelRequest) =>
    request.agent === "lead"
      ? { usage: { input: 10_000 }, calls: request.number === 1 ? [gemini.spawn("w1")] : [] }
      : heedless(call)(request);
}

Deno.test("Gemini CLI: a subagent whose every tool fails is told, and then stopped", async () => {
  await using play = await stage(gemini, CONFIG, delegating(failing));
  await play.run();
  assertHeld(play.model.totals().total);
  assertStringIncludes(play.model.turns("w1").at(-1).news, "Report now");
  assertStringIncludes(play.readBy(), "stopped with no report (1)");
});

Deno.test("Gemini CLI: a subagent whose calls fire no hook is stopped once all is spent", async () => {
  await using play = await stage(gemini, CONFIG, delegating(invalid));
  await play.run();
  const { model } = play;
  const past = [model.turns("w1").at(-1), model.turns().at(-1)];
  assertHeld(model.totals((request) => !past.includes(request)).total);
  assertStringIncludes(play.readBy(), "This is your last reply");
});

for (const line of ['echo go | "$@"', '"$@" -p "use sed -i"']) {
  Deno.test(`Gemini CLI: ${line.replace('"$@"', "gemini")} in a terminal is stopped`, async () => {
    await using play = await stage(gemini, CONFIG, heedless(working));
    const { command, env } = await provideGemini(play.world, play.model);
    const shell = ["sh", "-c", `${line}; echo Exited.`, "sh", ...command];
    await using terminal = await openTerminal(play.world, shell, env);
    const screen = await terminal.waitFor("Exited.");
    assertHeld(play.model.totals().total);
    assertStringIncludes(screen, "hookkit budget set");
    assertEquals(times(play.readBy(), "This is your last reply"), 1);
  });
}
