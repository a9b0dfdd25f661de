// What goes wrong around the engine: disks, locks, other processes and time.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { fileStore } from "../../hooks/store/file_store.ts";
import { BUDGETS, writeRecord } from "../../hooks/store/records.ts";
import { runIdOf } from "../../hooks/store/runs.ts";
import { failing, memoryEngine } from "../rig/engine.ts";
import { row } from "../rig/payloads.ts";

const DAY_MS = 24 * 3_600_000;
const env = { HOOKKIT_HOST_VERSION: "2.1.358" };
const relayed = (message) => ({ ...message, relay: { id: crypto.randomUUID() } });

/** The messages of an OpenClaw session, which has no transcript to fall back on. */
function openclaw(session = "session-1") {
  const message = (hook: string, fields = {}) =>
    relayed({ host: "openclaw", payload: { hook, session, version: "2026.9.6", ...fields } });
  return {
    prompt: () => message("before_prompt_build", { trigger: "user" }),
    request: (input: number) => message("before_message_write", { usage: { input }, model: "m" }),
    spawn: () => message("before_tool_call", { toolName: "sessions_spawn", toolCallId: "call" }),
  };
}

const claude = (hook_event_name: string, fields = {}, pid = "1") => (
  { host: "claude", env, pid, payload: { hook_event_name, session_id: "session-1", ...fields } }
);

Deno.test("whichever write fails once, a prompt under a spent budget is still refused", async () => {
  for (let at = 0; at < 4; at++) {
    const [engine, session] = [memoryEngine({ budget: { tokens: "10k" } }), openclaw()];
    await engine.send(session.request(11_000));
    engine.clock.time++;
    const store = failing(engine.store, at, "once");
    const { reply } = await engine.send(session.prompt(), store);
    assertMatch(reply.refusal, /budget/, `write ${at}`);
    assertMatch(engine.faults().join(), /The disk failed/);
  }
});

Deno.test("a request is called failed just when it was not counted", async () => {
  for (let at = 0; at < 5; at++) {
    const [engine, session] = [memoryEngine({ budget: { daily: "1m" } }), openclaw()];
    const { failed } = await engine.send(session.request(500), failing(engine.store, at, "once"));
    if (failed) await engine.send(session.request(500));
    await engine.send(session.prompt());
    assertEquals([engine.spent().total, engine.shared("daily")], [500, 500], `write ${at}`);
  }
});

for (const lock of ["lock", "runs/session-1.lock"]) {
  Deno.test(`past the deadline for ${lock}, a spawn is refused and all else goes on`, async () => {
    const folder = Deno.makeTempDirSync();
    const [store, session] = [fileStore(folder, 30), openclaw()];
    const [limited, free] = [memoryEngine({ budget: { tokens: "1m" } }), memoryEngine()];
    const release = await store.lock(lock);
    const { reply, notify } = await limited.send(session.prompt(), store);
    assertEquals(reply.refusal, undefined);
    assertMatch(notify, /not holding.*has held .*lock for over/);
    assertEquals((await limited.send(session.spawn(), store)).reply.block, true);
    assertEquals((await free.send(session.spawn(), store)).reply, {});
    release();
    assertEquals((await limited.send(session.spawn(), fileStore(folder))).reply, {});
    Deno.removeSync(folder, { recursive: true });
  });
}

Deno.test("a run of a later format is left alone, and troubles no other", async () => {
  const [engine, later, other] = [memoryEngine(), openclaw("later-session"), openclaw()];
  await engine.send(later.request(100));
  engine.store.write("runs/later-session.json", '{"format":3}');
  assertMatch((await engine.send(later.prompt())).notify, /newer hookkit: upgrade/);
  engine.clock.time += DAY_MS;
  for (const message of [other.prompt(), other.request(5), other.prompt()]) {
    assertEquals((await engine.send(message)).notify, undefined);
  }
  assertEquals([engine.spent().total, engine.faults().length], [5, 1]);
  assertEquals(engine.store.stat("runs/later-session.json").size, '{"format":3}'.length);
});

Deno.test("a damaged OpenClaw run keeps its spend, and the user is told", async () => {
  const [engine, session] = [memoryEngine({ budget: { tokens: "10k" } }), openclaw()];
  await engine.send(session.request(11_000));
  engine.store.write("runs/session-1.json", "{");
  const { reply, notify } = await engine.send(session.prompt());
  assertStringIncludes(notify, "was damaged");
  assertStringIncludes(reply.refusal, "11,000");
});

Deno.test("old sessions are pruned on a host that has no session start", async () => {
  const engine = memoryEngine({ budget: { weekly: "1m" } });
  for (let count = 0; count < 30; count++) {
    const session = openclaw(`old-session-${count}`);
    await engine.send(session.prompt());
    await engine.send(session.request(100));
  }
  engine.clock.time += DAY_MS;
  for (let count = 0; count < 4; count++) await engine.send(openclaw().prompt());
  assertEquals(engine.shared("weekly"), 3000);
  engine.clock.time += 31 * DAY_MS;
  await engine.send(openclaw().prompt());
  assertEquals([engine.store.list("runs"), engine.faults()], [["session-1.json"], []]);
});

Deno.test("a session that is resumed after it was pruned counts once under a folder's budget", async () => {
  const [engine, transcript_path] = [memoryEngine(), Deno.makeTempFileSync()];
  const budgets = [{ id: "team", scope: { folder: "/p" }, ceiling: 1e6, startedAt: 1 }];
  writeRecord(engine.store, BUDGETS, "", { budgets });
  for (const [id, tokens] of [["a", 100], ["b", 20]]) {
    const timestamp = new Date(engine.clock.time).toJSON();
    Deno.writeTextFileSync(transcript_path, row(id, tokens, 0, { timestamp }), { append: true });
    await engine.send(claude("Stop", { transcript_path, cwd: "/p" }));
    engine.clock.time += 31 * DAY_MS;
    await engine.send(openclaw("another-session").prompt());
    assertEquals(engine.store.stat("runs/session-1.json"), undefined);
  }
  Deno.removeSync(transcript_path);
  assertEquals(engine.shared("team"), 120);
});

Deno.test("with no transcript the user is told once, and subagents' steps wait for nothing", async () => {
  const engine = memoryEngine({ budget: { tokens: "1m" } });
  const said = [];
  for (const agent_id of ["w1", "w2", ...Array(5)]) {
    const step = claude("PostToolBatch", { agent_id, transcript_path: "/nowhere/a.jsonl" });
    said.push((await engine.send(step)).reply.systemMessage);
  }
  assertEquals(said.filter(Boolean).length, 1);
  assertStringIncludes(said.join(), "writes no transcript");
});

Deno.test("Copilot CLI gets no answer and no session, and is named once for doctor", async () => {
  const engine = memoryEngine({ budget: { tokens: "1m" } });
  for (const name of ["SessionStart", "UserPromptSubmit", "Stop"]) {
    assertEquals(await engine.send({ ...claude(name), env: { COPILOT_CLI: "1" } }), { reply: {} });
  }
  assertEquals(engine.store.list("runs"), []);
  assertEquals(engine.faults(), ["Copilot CLI ran the hooks of claude. hookkit does not guard it"]);
});

// Its daemon runs the hooks of every terminal, and /clear names no earlier session and ends none.
Deno.test("under Codex's daemon, /clear joins the only session of its folder, and never guesses", async () => {
  const engine = memoryEngine();
  const start = (session_id: string, cwd: string, source = "startup") =>
    engine.send({
      host: "codex",
      payload: { hook_event_name: "SessionStart", session_id, cwd, source },
    });
  for (const name of ["a/session-1", "b/session-2", "b/session-3"]) {
    await start(name.slice(2), `/${name[0]}`);
  }
  await start("cleared-in-a", "/a", "clear");
  await start("cleared-in-b", "/b", "clear");
  const runs = ["cleared-in-a", "cleared-in-b"].map((id) => runIdOf(engine.store, id));
  assertEquals(runs, ["session-1", "cleared-in-b"]);
});
