import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { zstdCompressSync } from "node:zlib";
import { chat, claudeRows, lines, rollout } from "../rig/transcripts.ts";
import { createWorld, RUNTIMES } from "../rig/world.ts";

const { response, compaction, total } = claudeRows;
const { head, turn, record, count } = rollout;
const input = (id: string, tokens: number, ...more) =>
  response(id, { input_tokens: tokens }, ...more);
const ago = (hours: number) => ({ timestamp: new Date(Date.now() - hours * 36e5).toISOString() });
const UNFINISHED = { stop_reason: null };
const progress = (message) => ({
  type: "progress",
  data: { type: "agent_progress", agentId: "w", message },
});
const spawnedBy = (parent_thread_id: string) => ({
  session_id: undefined,
  source: { subagent: { thread_spawn: { parent_thread_id } } },
});

const usageIn = (world, ...args) => world.json(["usage", ...args, "--json"]);
const tokensBy = async (world, by, ...args) =>
  Object.fromEntries(
    (await usageIn(world, ...args, "--by", by)).rows.map(({ name, total }) => [name, total]),
  );

const advised = response("a", {
  input_tokens: 1000,
  output_tokens: 50,
  iterations: [
    { type: "message", model: "claude-fable-5", input_tokens: 9999 },
    { type: "advisor_message", model: "claude-fable-5", input_tokens: 15e4, output_tokens: 2000 },
    { type: "message", input_tokens: 1000, output_tokens: 50 },
  ],
});
const source = [input("a", 1000), compaction("c", 900), total(3000)];

/** What the report must hold, and the files, written in this order. */
const CASES = {
  "an advisor counts once at its own price, and a failed attempt does not": [
    { total: 153_050, usd: 1.605 },
    { s: [advised, advised] },
  ],
  "a final row replaces a larger unfinished one": [{ total: 22_500, lowerBound: false }, {
    s: [input("a", 25_000, UNFINISHED), response("a", { input_tokens: 22e3, output_tokens: 500 })],
  }],
  "a request with no final row is a lower bound": [
    { total: 70, lowerBound: true },
    { s: [input("a", 70, UNFINISHED)] },
  ],
  "so is a compaction that no total covers": [
    { total: 70, lowerBound: true },
    { s: [input("a", 70), compaction("c", 60)] },
  ],
  "a subagent's progress counts once, also beside its own file": [
    { total: 127, lowerBound: false },
    {
      s: [input("a", 100), progress(input("b", 20)), progress(input("c", 9, UNFINISHED))],
      "s/subagents/agent-w": [input("c", 7)],
    },
  ],
  "the client's total stands, with its dollars": [{ total: 500, usd: 3, lowerBound: false }, {
    s: [input("a", 100, UNFINISHED), compaction("c", 90), total(500, 3)],
    "s/subagents/workflows/r/agent-w": [input("b", 50)],
  }],
  "what follows the last total adds to it": [{ total: 3400 }, {
    s: [...source, input("b", 400)],
  }],
  "a total that missed a killed run takes nothing away": [{ total: 3500 }, {
    s: [...source, input("killed", 400), input("b", 100), total(3100)],
  }],
  "forks add only their own part of the total, whichever file is older": [{ total: 3660 }, {
    fork: [source[1], input("b", 10), total(3020)],
    "fork-of-fork": [source[1], input("b", 10), input("e", 20), total(3060)],
    s: [...source, input("d", 100), total(3200)],
    sister: [source[1], input("f", 200), total(3400)],
  }],
  "forks of a deleted session share what they took over": [{ total: 3220 }, {
    fork: [source[0], input("b", 10), total(3020)],
    sister: [source[0], input("d", 200), total(3200)],
  }],
  "a recovered copy adds only what followed": [{ total: 3030 }, {
    s: source,
    copy: [...source, input("b", 10), total(3030)],
  }],
  "a Codex child does not pay for the parent that it replays": [{ total: 1007 }, {
    parent: [head("b"), turn("c"), count(1000, 1000)],
    child: [head("d", spawnedBy("b")), turn("c"), count(1000, 1000), turn("e"), count(7, 1007)],
  }],
  "nor where no row marks a turn": [{ total: 7 }, {
    child: [head("d", spawnedBy("b")), count(1000, 1000), { ...count(7, 1007), ...ago(-0.01) }],
  }],
};

for (const [name, [expected, files]] of Object.entries(CASES)) {
  Deno.test(`usage: ${name}`, async () => {
    using world = createWorld();
    for (const [file, rows] of Object.entries(files)) world.write(`${file}.jsonl`, lines(...rows));
    const report = await usageIn(world, ".");
    assertEquals(report, { ...report, ...expected });
  });
}

Deno.test("usage counts a Gemini chat that is one document, once beside its newer form", async () => {
  using world = createWorld();
  const messages = [{ type: "user" }, chat.response("a", { input: 90, cached: 30, output: 5 })];
  const file = world.write("chats/s.json", JSON.stringify({ sessionId: "s", messages }, null, 2));
  const other = world.write("logs.json", [{ sessionId: "s" }]);
  assertEquals((await usageIn(world, file)).total, 95);
  world.write(
    "chats/s.jsonl",
    lines(chat.head("s"), ...messages, chat.response("b", { input: 1 })),
  );
  assertEquals(await tokensBy(world, "session", "."), { s: 96 });
  assertStringIncludes((await world.hookkit(["usage", other])).stderr, "not a transcript");
});

for (const runtime of RUNTIMES) {
  Deno.test(`${runtime}: usage reads compressed rollouts, and names a damaged one`, async () => {
    using world = createWorld({ runtime });
    const records = Array.from({ length: 5000 }, () => record(crypto.randomUUID(), 2));
    const packed = zstdCompressSync(lines(head("b", spawnedBy("a")), ...records));
    const main = world.write("rollout-1.jsonl", lines(head("a"), record("r", 100)));
    world.write("rollout-2.jsonl.zst", packed);
    world.write("rollout-3.jsonl", lines(head("c", spawnedBy("b")), record("s", 7)));
    assertEquals(await tokensBy(world, "agent", main), { main: 100, b: 10_000, c: 7 });

    world.write("rollout-2.jsonl.zst", packed.subarray(0, packed.length >> 1));
    const { code, stdout, stderr } = await world.hookkit(["usage", ".", "--json"]);
    const { total, lowerBound } = JSON.parse(stdout);
    assertEquals([code, total, lowerBound], [1, 107, true]);
    assertMatch(stderr, /rollout-2.jsonl.zst: skipped/);
  });
}

const LONG_PROJECT = `/work/${"deep/".repeat(20)}\x1b[2Jshop`;

function everyHost(env = {}) {
  const world = createWorld({ env });
  const write = (path, ...rows) => world.write(`${world.home}/${path}.jsonl`, lines(...rows));
  const old = input("a", 1e9, {}, { cwd: LONG_PROJECT, timestamp: "2026-03-01T03:00:00Z" });
  write(".claude/projects/p/s1", old, input("b", 2000, UNFINISHED, ago(30)));
  write(".claude/projects/p/s1/subagents/agent-w", input("c", 300, { model: "mine" }));
  const context = { type: "turn_context", payload: { model: "gpt-5.5" } };
  write(".codex/archived_sessions/rollout-1", head("s2", { cwd: "/b" }), context, count(40, 40));
  write(".gemini/tmp/c/chats/s3/kid", chat.head("kid"), chat.response("d", { input: 5 }));
  world.write(`${world.home}/.gemini/tmp/c/.project_root`, "/c");
  return world;
}

Deno.test("usage with no path reads every host, and groups what it finds", async () => {
  using world = everyHost({ TZ: "America/New_York" });
  for (
    const [by, expected] of Object.entries({
      model: { "claude-opus-5-6": 2000, mine: 300, "gpt-5.5": 40, unknown: 5 },
      project: { [LONG_PROJECT]: 2300, "/b": 40, "/c": 5 },
      session: { s1: 2300, s2: 40, s3: 5 },
      agent: { main: 2040, w: 300, kid: 5 },
    })
  ) assertEquals(await tokensBy(world, by, "--since", "2d"), expected);
  assertEquals(Object.entries(await tokensBy(world, "day"))[0], ["2026-02-28", 1e9]);
  const { total, usd, guessed } = await usageIn(world, "--since", "1d");
  assertEquals([total, usd, guessed], [345, 0.004775, ["mine", "unknown"]]);
});

Deno.test("usage fits 80 columns, and marks a lower bound and a guess", async () => {
  using world = everyHost();
  for (const args of [[], ["--by", "project"], ["--help"]]) {
    const text = await world.ok(["usage", ...args]);
    assert(text.split("\n").every((line) => line.length <= 80) && !text.includes("\x1b"), text);
    if (args[0] !== "--help") assertMatch(text, /≥\$4,000\.01\n.*lower bound.*guesses.*mine/s);
  }
});

Deno.test("usage says what is wrong with a flag, and where it looked", async () => {
  using world = createWorld({ env: { CODEX_HOME: "/elsewhere" } });
  for (
    const [args, code, cause] of [
      [["--by", "week"], 2, '--by: "week" is not one of day, model'],
      [["--since", "7"], 2, '--since: "7" is not a duration'],
      [[], 1, "/elsewhere/sessions"],
    ]
  ) {
    const outcome = await world.hookkit(["usage", ...args]);
    assertEquals(outcome.code, code);
    assertStringIncludes(outcome.stderr, cause);
  }
});
