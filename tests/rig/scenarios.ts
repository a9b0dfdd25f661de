// What must hold on every host that calls hooks. Each scenario plays on the real client.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import type { Driver } from "./drivers.ts";
import { type ModelRequest, type Reply, type Script, startModel } from "./model.ts";
import { createWorld } from "./world.ts";

const REMINDER = "Write the notes.";
const RULE = {
  setOn: { shell: ["echo work*"] },
  clearOn: { write: ["docs/**"] },
  remind: REMINDER,
};

export const times = (text: string, part: string) => text.split(part).length - 1;

/** A world with hookkit installed and configured, and a model. Use with `await using`. */
export async function stage(driver: Driver, config: object, script: Script) {
  const world = createWorld();
  world.write(".hookkit.jsonc", config);
  await driver.install(world);
  const model = startModel(script, driver.protocol);
  return {
    world,
    model,
    /** Runs a prompt, and checks that no hook failed, in the open or unseen. */
    async run(prompt = "Go.", resume?: string): Promise<string> {
      const { sessionId, hookErrors } = await driver.run(world, model, prompt, resume);
      const faults = `${world.state}/faults.jsonl`;
      assertEquals([hookErrors, existsSync(faults) && world.read(faults)], [[], false]);
      return sessionId;
    },
    /** All that an agent had read by its last request. */
    readBy: (agent = "lead") => model.turns(agent).at(-1).text,
    async [Symbol.asyncDispose]() {
      using _ = world;
      await model[Symbol.asyncDispose]();
    },
  };
}

/** A script in which the lead gives these replies in turn, and then only stops. */
export function inTurn(...replies: Reply[]): Script {
  return ({ kind, agent, number }) =>
    kind === "turn" && agent === "lead" ? replies[number - 1] : {};
}

/** The lead starts two workers and collects their reports. `work` is a worker's reply until then. */
function fanOut(driver: Driver, work: (request: ModelRequest) => Reply | undefined): Script {
  const names = ["w1", "w2"];
  return (request) => {
    const { kind, agent, number, text } = request;
    if (kind !== "turn") return;
    const usage = { input: 100 + number, output: 30, cacheRead: 1000 * number };
    if (agent !== "lead") return { usage, ...work(request) ?? driver.report(`${agent} reports.`) };
    if (number === 1) return { usage, calls: names.map(driver.spawn) };
    const isOwed = number < 60 && names.some((name) => !text.includes(`${name} reports.`));
    return { usage, calls: isOwed && driver.wait ? [driver.wait] : [] };
  };
}

export const SCENARIOS: Record<string, (driver: Driver) => Promise<void>> = {
  async "the total is the model's after a fan-out, and after a resume"(driver) {
    const script = fanOut(
      driver,
      ({ number }) => number < 3 ? { calls: [driver.shell("echo working")] } : undefined,
    );
    await using play = await stage(driver, {}, script);
    const { world, model } = play;
    await world.ok(["budget", "start", "20m"]);
    let session;
    for (const prompt of ["Fan out.", "Go on."]) {
      session = await play.run(prompt, session);
      const { usage, agents } = await world.json(["budget", "status", "--json"]);
      assertEquals(usage, model.totals());
      const workers = agents.filter(({ id }) => id !== "lead");
      assertEquals(workers.map(({ total, running }) => [total, running]), [
        [6396, false],
        [6396, false],
      ]);
      const folder = `${world.home}/${driver.transcripts}`;
      assertEquals(await world.tokens(folder), model.totals());
    }
    const [{ transcript }] = JSON.parse(world.read(`${world.state}/runs/${session}.json`)).sessions;
    assertEquals(await world.tokens(transcript), model.totals());
    assertStringIncludes(play.readBy(), "w2 reports.");
    assert(model.requests.every(({ text }) => !text.includes("[hookkit]")));
  },

  async "past wind-down the lead reads the note once, and a spawn is refused"(driver) {
    const work = { calls: [driver.shell("echo one"), driver.shell("echo two")] };
    await using play = await stage(
      driver,
      { budget: { tokens: "100k", windDownAt: 0.1 } },
      inTurn({ ...work, usage: { input: 12_000 } }, work, { calls: [driver.spawn("w1")] }, work),
    );
    await play.run();
    assertEquals(times(play.readBy(), "Wind down:"), 1);
    assertStringIncludes(play.model.turns()[3].news, "Nothing was started.");
    assertEquals([play.model.turns().length, play.model.turns("w1").length], [5, 0]);
  },

  async "past wind-down each worker reads its note once, and its report arrives"(driver) {
    const script = fanOut(
      driver,
      ({ agent, number, text }) =>
        number > 12 || times(text, "echo after") > 0 ? undefined : {
          calls: [
            driver.shell(`echo ${text.includes("Report now") ? "after" : "before"} ${agent}`),
          ],
          usage: { input: 5000 },
        },
    );
    await using play = await stage(driver, { budget: { tokens: "2m", windDownAt: 0.01 } }, script);
    await play.run();
    assertEquals(times(play.readBy(), "Wind down:"), 1);
    assertEquals(times(play.readBy(), "Report now"), 0);
    for (const name of ["w1", "w2"]) {
      assertEquals(times(play.readBy(name), "Report now"), 1);
      assertEquals(times(play.readBy(name), "Wind down:"), 0);
      assertStringIncludes(play.readBy(), `${name} reports.`);
    }
  },

  async "an unattended lead past the ceiling gets a request to wrap up"(driver) {
    const work = { calls: [driver.shell("echo one"), driver.shell("echo two")] };
    await using play = await stage(
      driver,
      { budget: { tokens: "10k" } },
      ({ kind, text }) =>
        kind === "turn" && !text.includes("your last reply")
          ? { ...work, usage: { input: 12_000 } }
          : {},
    );
    await play.run();
    assertEquals(times(play.readBy(), "This is your last reply"), 1);
  },

  async "a stale sentinel continues the turn once, though the model works and stops again"(driver) {
    const work = { calls: [driver.shell("echo working")] };
    await using play = await stage(
      driver,
      { sentinels: { notes: RULE } },
      inTurn(work, {}, work, {}, work, {}, work),
    );
    const session = await play.run();
    assertEquals([play.model.turns().length, times(play.readBy(), REMINDER)], [4, 1]);
    // A person's next prompt, and work, earn one more.
    await play.run("Go on.", session);
    assertEquals([play.model.turns().length, times(play.readBy(), REMINDER)], [8, 2]);
  },

  async "a rule clears a sentinel when the last step is done"(driver) {
    await using play = await stage(
      driver,
      { sentinels: { notes: RULE } },
      inTurn({ calls: [driver.shell("echo working")] }, {
        calls: [driver.write("docs/a.md", "A")],
      }),
    );
    await play.run();
    assertEquals([play.model.turns().length, play.world.read("docs/a.md").trim()], [3, "A"]);
  },

  async "the agent's shell sets and clears sentinels in its own session"(driver) {
    const command = "hookkit sentinel set a --remind 'Do A.' && " +
      "sh -c 'hookkit sentinel set b --remind Do_B.; hookkit sentinel clear a'";
    await using play = await stage(driver, {}, inTurn({ calls: [driver.shell(command)] }));
    await play.run();
    assertEquals(play.readBy().match(/Reminder \(.*/g)?.map((line) => line.slice(0, 19)), [
      "Reminder (b): Do_B.",
    ]);
  },
};

/** Registers every scenario as a test of one setup. */
export function playScenarios(title: string, driver: Driver): void {
  for (const [name, scenario] of Object.entries(SCENARIOS)) {
    Deno.test(`${title}: ${name}`, () => scenario(driver));
  }
}
