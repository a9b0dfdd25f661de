import { assertEquals, assertStringIncludes } from "@std/assert";
import { lines, rollout } from "../rig/transcripts.ts";
import { createWorld, RUNTIMES } from "../rig/world.ts";

const { head, turn, record, count } = rollout;
const SESSION = "session-1";
const LEAD_FILE = "sessions/2026/12/31/rollout-lead.jsonl";
const WORKER_FILE = "sessions/2027/01/01/rollout-worker.jsonl";

function hook(world, hook_event_name: string, fields = {}, env = {}) {
  const transcript_path = `${world.project}/${LEAD_FILE}`;
  const common = { session_id: SESSION, cwd: world.project, transcript_path, hook_event_name };
  return world.json(["hook", "--host", "codex"], { stdin: { ...common, ...fields }, env });
}
const spent = async (world) => (await world.json(["budget", "status", "--json"])).spent;

const FILES = {
  "a record on two rows": [110, record("r1", 100), record("r1", 100), record("r2", 10)],
  "records beside running totals": [
    30,
    record("r1", 10),
    count(10, 10),
    record("r2", 20),
    count(20, 30),
  ],
  "totals that repeat, or follow a compaction": [
    20,
    count(10, 10),
    count(10, 10),
    count(7, 10),
    count(10, 20),
  ],
  "a total that is null": [
    10,
    { type: "event_msg", payload: { type: "token_count", info: null } },
    count(10, 10),
  ],
  "an old file that a new version resumed": [
    35,
    count(10, 10),
    count(10, 10),
    record("r1", 25),
    count(25, 35),
  ],
};

for (const [name, [total, ...rows]] of Object.entries(FILES)) {
  Deno.test(`Codex: ${name} counts once, at a go and row by row`, async () => {
    using world = createWorld();
    await world.ok(["budget", "start", "1m"]);
    let text = lines(head(SESSION));
    for (const row of rows) {
      world.write(LEAD_FILE, text += lines({ ...row, timestamp: new Date().toISOString() }));
      assertEquals(await hook(world, "PostToolUse"), {});
    }
    assertEquals(await spent(world), total);
    assertEquals((await world.tokens(LEAD_FILE)).total, total);
  });
}

Deno.test("usage tells each file's host, and splits the kinds of token", async () => {
  using world = createWorld();
  const kinds = { cached_input_tokens: 60, cache_write_input_tokens: 30, output_tokens: 5 };
  world.write(
    "a/lead.jsonl",
    `\uFEFF${lines(head("b"), record("r1", 100, kinds)).replaceAll("\n", "\r\n")}`,
  );
  const copied = [head("b"), turn("a"), count(1000, 1000)];
  world.write(
    "a/fork.jsonl",
    lines(head("c", { forked_from_id: "b" }), ...copied, turn("d"), count(7, 1007)),
  );
  world.write(
    "a/claude.jsonl",
    lines({ type: "assistant", message: { usage: { input_tokens: 3 } } }),
  );
  const totals = { total: 115, input: 20, output: 5, cacheRead: 60, cacheWrite: 30 };
  assertEquals(await world.tokens("a"), totals);
});

Deno.test("Codex: a worker in a later day's folder counts, also in a rebuilt ledger", async () => {
  using world = createWorld();
  await world.ok(["budget", "start", "1m"]);
  world.write(LEAD_FILE, lines(head(SESSION), record("r1", 100)));
  world.write("sessions/2027/01/01/rollout-other.jsonl", lines(head("other"), record("r2", 5000)));
  await hook(world, "UserPromptSubmit");
  const rows = lines(head("worker", { session_id: SESSION }), record("r3", 20));
  await hook(world, "SubagentStart", {
    agent_id: "worker",
    transcript_path: world.write(WORKER_FILE, rows),
  });
  assertEquals(await spent(world), 120);
  assertEquals((await world.tokens(LEAD_FILE)).total, 120);
  world.write(`${world.state}/accounts/${SESSION}.json`, "damaged");
  assertEquals(await spent(world), 120);
});

const DISPATCHES = {
  collaborationspawn_agent: "deny",
  spawn_agent: "deny",
  collaborationfollowup_task: "deny",
  collaborationsend_message: undefined,
  mcp__game__spawn_agent: undefined,
};

for (const runtime of RUNTIMES) {
  Deno.test(`Codex, ${runtime}: past wind-down only the agent tools are refused`, async () => {
    using world = createWorld({ runtime, env: { HOOKKIT_BUDGET: "0.1k" } });
    world.write(LEAD_FILE, lines(head(SESSION), record("r1", 95)));
    for (const [tool_name, decision] of Object.entries(DISPATCHES)) {
      const { hookSpecificOutput } = await hook(world, "PreToolUse", { tool_name });
      assertEquals(hookSpecificOutput?.permissionDecision, decision, tool_name);
    }
  });
}

for (const source of ["exec", "cli"]) {
  Deno.test(`Codex: begun by ${source}, a prompt under a spent budget is not sent`, async () => {
    using world = createWorld({ env: { HOOKKIT_BUDGET: "1k" } });
    world.write(LEAD_FILE, lines(head(SESSION, { source }), record("r1", 2000)));
    const reply = await hook(world, "UserPromptSubmit");
    assertEquals(reply.continue, false);
    assertStringIncludes(reply.stopReason, "The prompt was not sent");
  });
}

Deno.test("Codex: an unreadable HOOKKIT_BUDGET refuses the prompt", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "lots" } });
  world.write(LEAD_FILE, lines(head(SESSION, { source: "exec" })));
  const reply = await hook(world, "UserPromptSubmit");
  assertEquals(reply.continue, false);
  assertStringIncludes(reply.stopReason, '"lots"');
});

const patch = (...headers) => ({
  tool_name: "apply_patch",
  tool_input: { command: headers.join("\n") },
});
const TRIGGERS = [
  [{ command: ["plan"] }, true, "UserPromptSubmit", { prompt: "First $plan. Then rest." }],
  [{ command: ["plan"] }, false, "UserPromptSubmit", { prompt: "A plan for US$plan" }],
  [{ command: ["plan"] }, false, "UserPromptSubmit", { prompt: "$plan", agent_id: "worker" }],
  [
    { write: ["docs/*"] },
    true,
    "PostToolUse",
    patch("*** Update File: a", "*** Move to: docs/b c"),
  ],
  [{ write: ["docs/*"] }, false, "PostToolUse", patch("*** Add File: a", "+*** Add File: docs/b")],
  [{ agent: ["default"] }, true, "PostToolUse", { tool_name: "collaborationspawn_agent" }],
];

for (const [setOn, sets, event, fields] of TRIGGERS) {
  Deno.test(`Codex: ${JSON.stringify(fields)} sets ${sets ? "a" : "no"} sentinel`, async () => {
    using world = createWorld();
    world.write(".hookkit.jsonc", { sentinels: { notes: { setOn, remind: "Note it." } } });
    // With no transcript, the version is not known.
    await hook(world, event, { ...fields, transcript_path: null });
    const reply = await hook(world, "Stop", { transcript_path: null });
    assertEquals(Object.keys(reply), sets ? ["decision", "reason"] : []);
  });
}

Deno.test("a shell under two agents belongs to the inner one", async () => {
  using world = createWorld();
  const stdin = { hook_event_name: "UserPromptSubmit", session_id: "outer-session" };
  await world.ok(["hook", "--host", "claude"], { stdin });
  await hook(world, "UserPromptSubmit");
  const env = { CLAUDE_CODE_SESSION_ID: "outer-session", CODEX_SESSION_ID: SESSION };
  await world.ok(["sentinel", "set", "notes", "--remind", "Note it."], { env });
  assertEquals((await hook(world, "Stop")).decision, "block");
});

Deno.test("Codex: install says when the host would ignore the file", async () => {
  using world = createWorld();
  const env = { CODEX_HOME: `${world.root}/codex` };
  world.write(`${env.CODEX_HOME}/hooks.json`, { version: 1 });
  const { code, stderr } = await world.hookkit(["install", "--host", "codex"], { env });
  assertEquals(code, 1);
  assertStringIncludes(stderr, 'it has the key "version"');
});
