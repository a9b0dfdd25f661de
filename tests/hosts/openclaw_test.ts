import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { dirname } from "node:path";
import { listProcesses } from "../../hooks/processes.ts";
import { installCopy } from "../rig/install.ts";
import {
  type ModelRequest,
  PROMPT_TOO_LONG,
  type Reply,
  startModel,
  workerPrompt,
} from "../rig/model.ts";
import { setUpOpenClaw, VERSION } from "../rig/openclaw.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";

const RULE = { setOn: { write: ["src/**"] }, remind: "Write the notes." };
const PRIVATE = "plugins.entries.hookkit.config.private";
const PRICE = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const USAGE = { input: 100, output: 20, cacheRead: 300, cacheWrite: 4 };

const exec = (command: string) => ({ name: "exec", input: { command } });
const write = (path: string) => ({ name: "write", input: { path, content: "x" } });
const spawn = (name: string) => ({
  name: "tool_call",
  input: { id: "sessions_spawn", args: { task: workerPrompt(name) } },
});

/** An installed OpenClaw whose agents each give the replies in their queue, and then finish. */
async function setUp() {
  const world = createWorld();
  const queues: Record<string, (Reply | (() => Promise<Reply>))[]> = {};
  const model = startModel(({ kind, agent }) => {
    const next = kind === "turn" ? queues[agent]?.shift() ?? { usage: USAGE } : undefined;
    return typeof next === "function" ? next() : next;
  });
  const openclaw = await setUpOpenClaw(world, model);
  const executable = await installCopy(world, "installed/hookkit", "--host", "openclaw");
  world.write(".hookkit.jsonc", { sentinels: { notes: RULE } });
  world.write(`${world.home}/.config/hookkit/config.jsonc`, { budget: { prices: { m: PRICE } } });
  return {
    world,
    model,
    openclaw,
    queues,
    executable,
    status: (...flags: string[]) => world.json(["budget", "status", "--json", ...flags]),
    /** The lead's requests while `work` runs. */
    async during(work: () => Promise<unknown>) {
      const before = model.turns().length;
      await work();
      return model.turns().slice(before);
    },
    async [Symbol.asyncDispose]() {
      using _ = world;
      await model[Symbol.asyncDispose]();
    },
  };
}

function assertCutAtBothEnds({ results: [{ text }] }: ModelRequest) {
  assert(text.length <= 64_000 && text.startsWith("1\n2\n"), `${text.length} characters`);
  assertMatch(text, /\n\[Truncated at line \d+: [\d,]+ of 78,89\d characters omitted\./);
  assertStringIncludes(text, "\n14999\n15000");
  assert(!text.includes("more characters truncated"), "OpenClaw cut it again");
}

Deno.test("OpenClaw with --local", async (t) => {
  await using rig = await setUp();
  const { world, model, openclaw, queues, status } = rig;
  await world.ok(["budget", "start", "100k"]);
  queues.lead = [
    { calls: [exec("seq 1 15000"), write("src/a.ts")], usage: USAGE },
    { calls: [exec("seq 1 30000"), exec("true")] },
  ];
  const first = await openclaw.local("s1", "Work.");
  assertEquals(first.code, 0, first.stderr);
  const turns = model.turns();

  await t.step("a result is cut before the model reads it", () => assertCutAtBothEnds(turns[1]));
  await t.step("the model is told of what OpenClaw dropped first", () => {
    assertStringIncludes(turns[2].results[0].text, "OpenClaw had already dropped part of it");
  });
  await t.step(
    "the next run is reminded, refused a spawn and stopped, and the user is told",
    async () => {
      const failing = [exec("false"), { name: "read", input: { path: "no" } }];
      queues.lead = [
        { calls: [exec("true"), ...failing], usage: { input: 91_000 } },
        { calls: [spawn("late"), ...failing], usage: { input: 9000 } },
      ];
      const { stderr } = await openclaw.local("s1", "Go on.");
      const [reminded, told, ...more] = model.turns().slice(turns.length);
      assertStringIncludes(reminded.news, "Reminder (notes): Write the notes.");
      assertEquals([told.news.match(/This is your last reply/g)?.length, more], [1, []]);
      assertMatch(stderr, /main agent was stopped. To go on: hookkit budget set/);
      assertEquals((await status()).notStarted, [workerPrompt("late")]);
    },
  );
  await t.step("a prompt under the spent budget is refused before any request", async () => {
    const asked = model.requests.length;
    assertStringIncludes((await openclaw.local("s1", "More.")).stdout, "The prompt was not sent");
    assertEquals(model.requests.length, asked);
    await world.ok(["budget", "set", "1m"]);
  });
  await t.step("the count matches the model's", async () => {
    assertEquals((await status()).usage, model.totals());
  });
  await t.step("private mode refuses a session that has a history", async () => {
    await openclaw.run(["config", "set", PRIVATE, "true"]);
    assertStringIncludes((await openclaw.local("s1", "Secret.")).stdout, "session has a history");
    await openclaw.run(["config", "unset", PRIVATE]);
  });
  await t.step("doctor finds the install and the session, and no fault", async () => {
    const env = { PATH: `${dirname(rig.executable)}:${world.bin}` };
    const { stdout } = await world.run([rig.executable, "doctor", "--host", "openclaw"], { env });
    assertStringIncludes(stdout, `version ${VERSION}, in process`);
    assert(!/warning|broken/.test(stdout), stdout);
  });
});

Deno.test("OpenClaw under the gateway", async (t) => {
  await using rig = await setUp();
  const { world, model, openclaw, queues, status, during } = rig;
  await using gateway = await openclaw.startGateway();
  const s1 = ["--session", "s1"];
  const isIdle = async () => (await status(...s1)).agents.every(({ running }) => !running);
  await world.ok(["budget", "start", "100k", ...s1]);

  await t.step("a result is cut, and a subagent is counted with its lead", async () => {
    queues.lead = [{ calls: [exec("seq 1 15000"), write("src/a.ts")] }, { calls: [spawn("one")] }];
    queues.one = [{ calls: [exec("true")], usage: USAGE }];
    await openclaw.remote("s1", "Work.");
    await until(() => model.turns()[3]?.usage, gateway.output);
    await until(isIdle);
    assertCutAtBothEnds(model.turns()[1]);
    const { usage, agents } = await status(...s1);
    assertEquals([usage, agents.length, model.turns("one").length], [model.totals(), 2, 2]);
  });

  await t.step("the next prompt is reminded, and a spawn past wind-down is refused", async () => {
    queues.lead = [{ calls: [exec("true")], usage: { input: 91_000 } }, { calls: [spawn("late")] }];
    const turns = await during(() => openclaw.remote("s1", "Go on."));
    assertStringIncludes(turns[0].news, "Reminder (notes): Write the notes.");
    assertEquals(turns[1].news.match(/is running out/g)?.length, 1);
    assertEquals((await status(...s1)).notStarted, [workerPrompt("late")]);
    assertEquals(model.turns("late"), []);
  });

  await t.step("nor does a message restart a finished subagent", async () => {
    const { id: sessionKey } = (await status(...s1)).agents.find(({ id }) => id !== "lead");
    const input = { id: "sessions_send", args: { sessionKey, message: "Once more." } };
    queues.lead = [{ calls: [{ name: "tool_call", input }] }];
    const turns = await during(() => openclaw.remote("s1", "Ask it again."));
    assertStringIncludes(turns[1].news, "Nothing was started.");
    assertEquals(model.turns("one").length, 2);
  });

  await t.step("a subagent is told to hand in, and stopped at the ceiling", async () => {
    await world.ok(["budget", "set", "1m", ...s1]);
    queues.lead = [{ calls: [spawn("two")] }];
    queues.two = [810_000, 100_000, 1, 1].map((input) => ({
      calls: [exec("true")],
      usage: { input },
    }));
    const leadIsDone = Promise.withResolvers<void>();
    const [first] = queues.two;
    queues.two[0] = () => leadIsDone.promise.then(() => first as Reply);
    const [reopened] = await during(() => openclaw.remote("s1", "Go on."));
    leadIsDone.resolve();
    assertStringIncludes(reopened.news, "has room again");
    await until(() => gateway.output().includes("is spent"), gateway.output);
    await until(isIdle);
    await world.ok(["budget", "set", "2m", ...s1]);
    const [informed] = await during(() => openclaw.remote("s1", "And?"));
    assertStringIncludes(informed.text, "Tasks that were stopped with no report (1)");
    assertStringIncludes(model.turns("two")[1].news, "Report now");
    assertEquals(model.turns("two").length, 2);
    await until(isIdle);
    assertEquals((await status(...s1)).usage, model.totals());
  });

  await t.step("in a chat, the agent's shell knows its session", async () => {
    queues.lead = [{ calls: [exec("hookkit budget start 5m; echo id=$HOOKKIT_OPENCLAW_SESSION")] }];
    const before = model.turns().length;
    await openclaw.chat("Keep to 5m.");
    await until(() => model.turns()[before + 1]?.usage, gateway.output);
    const chat = ["--session", /id=(\S+)/.exec(model.turns()[before + 1].news)[1]];
    await until(async () => (await status(...chat)).spent > 0);
    assertEquals((await status(...chat)).spent, 424);
  });

  await t.step("a fault is told and logged, and the count catches up", async () => {
    await world.ok(["budget", "start", "1m", "--session", "s2"]);
    const away = `${rig.executable}.away`;
    Deno.renameSync(rig.executable, away);
    const [serve] = [...listProcesses()].find(([, { command }]) =>
      command.startsWith(rig.executable)
    );
    Deno.kill(Number(serve), "SIGKILL");
    queues.lead = [
      { calls: [exec("true")], usage: { input: 1000 } },
      () => Deno.rename(away, rig.executable).then(() => ({ usage: { input: 200 } })),
    ];
    const turns = await during(() => openclaw.remote("s2", "Work."));
    assertMatch(turns[0].news, /Tell the user.*not holding.*ENOENT/);
    await until(() => gateway.output().includes("holding again"), gateway.output);
    assertEquals((await status("--session", "s2")).spent, 1200);
    assertMatch((await world.hookkit(["doctor"])).stdout, /plugin failed: .*ENOENT/);
  });

  for (const agent of ["lead", "three"]) {
    await t.step(`${agent} is stopped though its calls are invalid and reach no hook`, async () => {
      const session = `invalid-${agent}`;
      await world.ok(["budget", "start", "100k", "--session", session]);
      const invalid = (wrong) => ({
        calls: [{ name: "read", input: { wrong } }],
        usage: { input: 32_000 },
      });
      const ended = Promise.withResolvers<Reply>();
      queues.lead = [{ calls: [spawn("three")] }];
      queues[agent] = [...[1, 2, 3].map(invalid), () => ended.promise];
      try {
        await openclaw.remote(session, "Work.");
        await until(async () => {
          const { agents, estimated } = await status("--session", session);
          return estimated === 32_000 && agents.every(({ running }) => !running);
        }, gateway.output);
      } finally {
        ended.resolve({});
        queues[agent] = [];
      }
      const { agents } = await status("--session", session);
      assertEquals(agents.at(-1).outcome, "stopped");
    });
  }

  await t.step("a compaction is estimated", async () => {
    queues.lead = [{ calls: [exec("seq 1 15000"), exec("seq 2 15000")] }, { text: "So." }];
    await openclaw.remote("s2", "Work.");
    queues.lead = [PROMPT_TOO_LONG];
    await openclaw.remote("s2", "Go on.");
    assert(model.requests.some(({ kind }) => kind === "compaction"));
    const report = await world.ok(["budget", "status", "--session", "s2"]);
    assertMatch(report, /estimate/);
  });

  await t.step("private mode, asked for while it runs, refuses the next turn", async () => {
    const seen = gateway.output().length;
    await openclaw.run(["config", "set", PRIVATE, "true"]);
    await until(() => /reload applied/.test(gateway.output().slice(seen)), gateway.output);
    const asked = model.turns().length;
    assertStringIncludes((await openclaw.remote("s2", "Secret.")).stdout, "cannot hold here");
    assertEquals(model.turns().length, asked);
  });
});
