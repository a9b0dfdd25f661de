import { assert, assertEquals, assertObjectMatch, assertStringIncludes } from "@std/assert";
import { listFolder } from "../../hooks/files.ts";
import { claudeSession, exchanges, jsonl, piSession, result } from "../rig/sessions.ts";
import { createWorld, finish, RUNTIMES } from "../rig/world.ts";

const KINDS = {
  "a Claude Code transcript": (sizes) => jsonl(claudeSession(sizes)),
  "a pi session": (sizes) => jsonl(piSession(exchanges(sizes))),
};

const parse = (text) => text.trim().split("\n").map((line) => JSON.parse(line));
const names = (world) => listFolder(world.project).map(({ name }) => name);
const files = (world) => Object.fromEntries(names(world).map((name) => [name, world.read(name)]));

for (const [kind, sessionOf] of Object.entries(KINDS)) {
  for (const runtime of RUNTIMES) {
    Deno.test(`${kind} is recovered once, and the original is kept (${runtime})`, async () => {
      using world = createWorld({ runtime });
      const original = sessionOf([100, 900_000, 100]);
      Deno.chmodSync(world.write("s.jsonl", original), 0o600);
      const dry = await world.json(["recover", "s.jsonl", "--json", "--dry-run"]);
      assertEquals(files(world), { "s.jsonl": original });

      const first = await world.json(["recover", "s.jsonl", "--json"]);
      assertEquals(first, { ...dry, changed: true });
      assertObjectMatch(dry, { changed: false, results: 1, charsBefore: 900_000 });
      assert(first.charsAfter <= 240_000 && world.read("s.jsonl").startsWith(original));
      assertEquals(Deno.statSync(first.path).mode & 0o777, 0o600);

      const written = files(world);
      for (const path of ["s.jsonl", first.path]) {
        const again = await world.json(["recover", path, "--json"]);
        assertObjectMatch(again, { changed: false, path: first.path, sessionId: first.sessionId });
      }
      assertEquals(files(world), written);
    });
  }

  Deno.test(`${kind} with a BOM, CRLF and a torn last line is recovered alike`, async () => {
    using world = createWorld();
    const clean = sessionOf([900_000, 100]);
    const lastRows = [];
    for (const text of [clean, `\ufeff${clean.replaceAll("\n", "\r\n")}null\r\n{"type":"us`]) {
      const file = world.write(`${text.length}/s.jsonl`, text);
      const { path } = await world.json(["recover", file, "--json"]);
      lastRows.push(world.read(path).split("\n").slice(-4));
    }
    assertEquals(lastRows[1], lastRows[0]);
  });

  Deno.test(`${kind} is recovered whole or not at all under a kill in mid-write`, async () => {
    using world = createWorld();
    const original = sessionOf([900_000, ...Array(400).fill(50_000)]);
    world.write("s.jsonl", original);
    const child = world.spawnHookkit(["recover", "s.jsonl"]);
    for (const began = Date.now(); names(world).length === 1;) assert(Date.now() - began < 60_000);
    child.kill("SIGKILL");
    await finish(child);
    const sessions = () => names(world).filter((name) => name.endsWith(".jsonl")).map(world.read);
    const afterKill = sessions().join("");
    const { changed } = await world.json(["recover", "s.jsonl", "--json"]);
    assert(afterKill === (changed ? original : sessions().join("")));
    assert(sessions().join("").length > original.length);
  });
}

Deno.test("a transcript's copy has every row, under its own session id", async () => {
  using world = createWorld();
  const rows = [{ type: "unheard-of", n: 1 }, ...claudeSession([100, 900_000])];
  world.write("s.jsonl", jsonl(rows));
  const sessionId = /claude --resume (.*)/.exec(await world.ok(["recover", "s.jsonl"]))[1];
  const copy = parse(world.read(`${sessionId}.jsonl`));
  const same = rows.slice(1, -1).map((row) => ({ ...row, sessionId }));
  assertEquals(copy.slice(0, -1), [rows[0], ...same]);
  assert(JSON.stringify(copy.at(-1)).length < 500_000);
});

for (const [headUuid, results] of [[undefined, 0], ["u0", 1]]) {
  Deno.test(`a result that a compaction ${results ? "kept counts" : "dropped does not count"}`, async () => {
    using world = createWorld();
    const compactMetadata = { preservedSegment: { headUuid } };
    const boundary = { type: "system", subtype: "compact_boundary", compactMetadata };
    world.write("s.jsonl", jsonl([...claudeSession([900_000]), boundary]));
    assertObjectMatch(await world.json(["recover", "s.jsonl", "--json"]), { results });
  });
}

Deno.test("a transcript's log of a request does not count its results again", async () => {
  using world = createWorld();
  const rows = claudeSession([230_000]);
  const logged = { type: "api-request-blob", sessionId: "old", message: rows[1].message };
  world.write("s.jsonl", jsonl([...rows, logged]));
  assertObjectMatch(await world.json(["recover", "s.jsonl", "--json"]), { results: 0 });
});

Deno.test("a session is found by its id from anywhere, and as the folder's latest", async () => {
  using world = createWorld();
  const folder = `${world.home}/.claude/projects/${world.project.replace(/\W|_/g, "-")}`;
  assertStringIncludes((await world.hookkit(["recover"])).stderr, "this folder has no session");
  Deno.utimeSync(world.write(`${folder}/older.jsonl`, jsonl(claudeSession([900_000]))), 1, 1);
  Deno.utimeSync(world.write(`${folder}/newer.jsonl`, jsonl(claudeSession([800_000]))), 2, 2);
  world.write(`${folder}/refused.jsonl`, jsonl([{ type: "system", sessionId: "refused" }]));
  assertObjectMatch(await world.json(["recover", "--json"]), { charsBefore: 800_000 });
  const byId = await world.json(["recover", "older", "--json"], { cwd: world.home });
  assertObjectMatch(byId, { charsBefore: 900_000 });
});

Deno.test("a session that cannot be made to fit says so, and exits 1", async () => {
  using world = createWorld();
  const answer = {
    type: "assistant",
    uuid: "a",
    sessionId: "old",
    message: { usage: { input_tokens: 650_000 } },
  };
  world.write("s.jsonl", jsonl([...claudeSession([300_000]), answer]));
  const { code, stdout, stderr } = await world.hookkit([
    "recover",
    "s.jsonl",
    "--context-window=200k",
  ]);
  assertEquals([code, stdout.includes("--resume")], [1, false]);
  assertStringIncludes(stderr, "still does not fit");
});

Deno.test("results that no cut can shorten do not make a second run write", async () => {
  using world = createWorld();
  const small = Array(100).fill(result("c", "漢".repeat(70)));
  world.write("s.jsonl", jsonl(piSession([...exchanges([90_000]), ...small])));
  const recover = () => world.json(["recover", "s.jsonl", "--context-window=8500", "--json"]);
  assertEquals([(await recover()).changed, (await recover()).changed], [true, false]);
});

const OTHER_FILES = {
  "empty.jsonl": "",
  "notes.md": "# Notes\n",
  "agent.sqlite": "SQLite format 3\0\x10\0",
  "rollout.jsonl": jsonl([{ type: "session_meta", payload: { id: "x" } }]),
  "headless.jsonl": jsonl(piSession(exchanges([900_000])).slice(1)),
  "agent-1.jsonl": jsonl(claudeSession([900_000]).map((row) => ({ ...row, isSidechain: true }))),
};
Deno.test("a file of another kind is refused by name, and left alone", async () => {
  using world = createWorld();
  for (const [name, text] of Object.entries(OTHER_FILES)) world.write(name, text);
  for (const name of [...Object.keys(OTHER_FILES), "gone.jsonl"]) {
    const { code, stderr } = await world.hookkit(["recover", name]);
    assertEquals(code, 1);
    assertStringIncludes(stderr, `Cannot recover "${name}"`);
  }
  assertEquals(files(world), OTHER_FILES);
});
