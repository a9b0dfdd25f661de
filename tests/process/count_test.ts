import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { claudeSession, row } from "../rig/payloads.ts";
import { longTranscript } from "../rig/stress.ts";
import { CAN_MEASURE, createWorld, RUNTIMES } from "../rig/world.ts";

const env = { HOOKKIT_BUDGET: "1b" };
const half = row("half", 70).length >> 1;

/** Each case appends its parts with a hook call after each. A part may be `[text, worker]`. */
const CASES = {
  "one id on three rows counts its largest output": [
    159,
    row("a", 0, 9) + row("a", 0, 9),
    row("a", 0, 159),
  ],
  "rows of two responses may interleave": [
    169,
    row("a", 0, 9) + row("b", 10),
    row("a", 0, 159) + row("a", 0, 9),
  ],
  "a half-written row counts once it is whole": [
    70,
    row("half", 70).slice(0, half),
    row("half", 70).slice(half),
  ],
  "a last row with no line end counts once": [12, row("a", 5).trim(), `\n${row("b", 7).trim()}`],
  "rows that are null or not JSON hide no others": [
    5,
    `null\n[1]\n{"input_tokens": oops\n${row("a", 5)}`,
  ],
  "a BOM and CRLF change nothing": [
    12,
    `\ufeff${row("a", 5)}${row("b", 7)}`.replaceAll("\n", "\r\n"),
  ],
  "counts that are not counts are left out": [3, row("a", -5, 3) + row("b", "7") + row("c", 1e30)],
  "a worker that replays the lead's message does not pay for it": [12, row("a", 5), [
    row("a", 5) + row("b", 7),
    "w",
  ]],
  "growing workers count before any has stopped": [15, [row("a", 1), "x"], [row("b", 2), "y"], [
    row("c", 4),
    "x",
  ], [row("d", 8), "y"]],
  "a tool result that quotes a usage is not a request": [
    5,
    row("a", 5) + row("b", 9, 0, { type: "user" }),
  ],
};

for (const runtime of RUNTIMES) {
  for (const [name, [total, ...parts]] of Object.entries(CASES)) {
    Deno.test(`${runtime}: ${name}`, async () => {
      using world = createWorld({ runtime, env });
      const session = claudeSession(world);
      for (const part of parts) {
        const [text, worker] = [part].flat();
        session.append(text, worker);
        await session.step(worker);
      }
      assertEquals((await world.tokens(session.transcript)).total, total);
      // With the files gone, the status can only show what the hooks counted.
      Deno.removeSync(`${world.home}/.claude`, { recursive: true });
      assertEquals((await session.status()).spent, total);
    });
  }
}

Deno.test("a worker that stops four times is recorded once, with its type and model", async () => {
  using world = createWorld({ env });
  const session = claudeSession(world);
  session.append(row("a", 40, 2), "w");
  for (let i = 0; i < 4; i++) {
    await session.hook("SubagentStop", { agent_id: "w", agent_type: "Explore" });
  }
  const { spent, agents } = await session.status();
  assertEquals(spent, 42);
  assertEquals(agents.map(({ id, type, model, total }) => [id, type, model, total]), [[
    "w",
    "Explore",
    "a-model",
    42,
  ]]);
});

for (
  const [name, [others, stopsBefore, event, fields]] of Object.entries({
    "among few workers, at any stop": [5, 2, "Stop"],
    "among many, at the next stop": [120, 0, "Stop"],
    "among many, at its own stop": [120, 2, "SubagentStop", { agent_id: "late" }],
    "among many, when the session ends": [120, 2, "SessionEnd"],
  })
) {
  Deno.test(`a finished worker's late row counts ${name}`, async () => {
    using world = createWorld({ env });
    const session = claudeSession(world);
    for (const workers of [["late"], Array.from({ length: others }, (_, index) => `w${index}`)]) {
      for (const id of workers) session.append(row(id, 1), id);
      await session.hook("Stop");
      for (const id of workers) Deno.utimeSync(session.fileOf(id), 1, 1);
    }
    for (let stop = 0; stop < stopsBefore; stop++) await session.hook("Stop");
    session.append(row("last", 1000), "late");
    await session.hook(event, fields);
    Deno.removeSync(`${world.home}/.claude`, { recursive: true });
    assertEquals((await session.status()).spent, 1001 + others);
  });
}

Deno.test("among many workers, one whose last request has yet to show is awaited at every stop", async () => {
  using world = createWorld({ env });
  const session = claudeSession(world);
  for (const id of ["late", ...Array(120).keys()].map(String)) {
    session.append(id === "late" ? "" : row(id, 1), id);
    Deno.utimeSync(session.fileOf(id), 1, 1);
  }
  for (const event of ["SubagentStart", "SubagentStop"]) {
    await session.hook(event, { agent_id: "late", agent_type: "Explore" });
  }
  for (let stop = 0; stop < 3; stop++) await session.hook("Stop");
  session.append(row("last", 1000), "late");
  await session.hook("Stop");
  Deno.removeSync(`${world.home}/.claude`, { recursive: true });
  assertEquals((await session.status()).spent, 1120);
});

Deno.test("a stop for an unknown agent with no transcript is no error", async () => {
  using world = createWorld({ env });
  const session = claudeSession(world);
  assertEquals(await session.hook("SubagentStop", { agent_id: "ghost", agent_type: "" }), {});
  assertEquals((await session.status()).agents, []);
});

Deno.test("a transcript that is rewritten or deleted loses no spend and adds none twice", async () => {
  using world = createWorld({ env });
  const session = claudeSession(world);
  session.append(row("a", 100) + row("b", 20));
  await session.step();
  world.write(session.transcript, row("b", 20));
  await session.step();
  world.write(session.transcript, row("longer", 3, 0, { padding: "x".repeat(900) }));
  assertEquals((await session.status()).spent, 123);
});

Deno.test("compaction is estimated, and shown as such", async () => {
  using world = createWorld({ env });
  const session = claudeSession(world);
  session.append(
    `${row("a", 100)}{"type":"system","uuid":"c","compactMetadata":{"preTokens":90}}\n`,
  );
  await session.step();
  assertStringIncludes(await world.ok(["budget", "status"]), "90 of these tokens are estimated");
  assertEquals((await session.status()).spent, 190);
  assertEquals((await world.tokens(session.transcript)).total, 100);
});

Deno.test(
  "a 30 MB transcript is counted exactly",
  { ignore: !CAN_MEASURE },
  () => longTranscript(30),
);

Deno.test("usage names a path that it cannot total", async () => {
  using world = createWorld();
  const notes = world.write("notes.txt", "Not a transcript.\n");
  for (
    const [path, cause] of [["gone", /"gone".*not exist/], [world.project, /no .jsonl/], [
      notes,
      /not a transcript/,
    ]]
  ) {
    const { code, stderr } = await world.hookkit(["usage", path]);
    assertEquals(code, 1);
    assertMatch(stderr, cause);
  }
});
