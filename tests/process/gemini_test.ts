import { assertEquals, assertStringIncludes } from "@std/assert";
import { chat, lines } from "../rig/transcripts.ts";
import { createWorld, RUNTIMES } from "../rig/world.ts";

const { head, response } = chat;
const SESSION = "session-1";
const LEAD_FILE = "chats/session-today.jsonl";
const WINDS_DOWN = { budget: { tokens: "1m", windDownAt: 0.01 } };
const COSTLY = { input: 12_000 };

function hook(world, hook_event_name: string, fields = {}, env = {}) {
  const transcript_path = `${world.project}/${LEAD_FILE}`;
  const common = { session_id: SESSION, cwd: world.project, transcript_path, hook_event_name };
  return world.json(["hook", "--host", "gemini"], { stdin: { ...common, ...fields }, env });
}

/** What the caller reads after a tool: the instruction of a note, or nothing. */
async function noteAfter(world, [tool_name, tool_input], tool_response = { llmContent: "Text." }) {
  const reply = await hook(world, "AfterTool", { tool_name, tool_input, tool_response });
  return reply.hookSpecificOutput?.additionalContext.match(/used\. (Report now|[\w ]+)/)[1];
}

Deno.test("Gemini CLI: a response on three rows counts once, by kind, with its workers", async () => {
  using world = createWorld();
  const row = response("r1", { input: 100, cached: 60, output: 5, thoughts: 2, tool: 1 });
  world.write(
    LEAD_FILE,
    lines(head(SESSION), response("r1", null), row, { $set: { messages: [row] } }, row),
  );
  world.write(`chats/${SESSION}/w1.jsonl`, lines(head("w1"), response("r2", { input: 10 })));
  world.write("chats/other/w2.jsonl", lines(head("w2"), response("r3", { input: 5000 })));
  const totals = { total: 118, input: 51, output: 7, cacheRead: 60, cacheWrite: 0 };
  assertEquals(await world.tokens(LEAD_FILE), totals);
});

for (const runtime of RUNTIMES) {
  Deno.test(`Gemini CLI, ${runtime}: a note goes to the agent that waits for the call`, async () => {
    using world = createWorld({ runtime });
    world.write(".hookkit.jsonc", WINDS_DOWN);
    const read = (file_path) => ["read_file", { file_path }];
    const [spawn, long] = [["invoke_agent", {}], ["write_file", { content: "x".repeat(300_000) }]];
    world.write(LEAD_FILE, lines(head(SESSION), response("r0", COSTLY, spawn)));
    const workers = { w1: [read("same"), read("a")], w2: [read("same"), long] };
    for (const [id, calls] of Object.entries(workers)) {
      world.write(`chats/${SESSION}/${id}.jsonl`, lines(head(id), response(id, COSTLY, ...calls)));
    }
    await hook(world, "SessionStart", {}, { HOOKKIT_HOST_PID: String(Deno.pid) });
    const notes = [];
    for (const call of [read("same"), read("a"), read("a"), long, spawn, spawn]) {
      notes.push(await noteAfter(world, call));
    }
    assertEquals(notes, [
      undefined,
      "Report now",
      undefined,
      "Report now",
      "Wind down",
      undefined,
    ]);
  });
}

Deno.test("Gemini CLI: no note goes with a result that would lose it", async () => {
  using world = createWorld();
  world.write(".hookkit.jsonc", WINDS_DOWN);
  world.write(LEAD_FILE, lines(head(SESSION), response("r0", COSTLY)));
  const large = { llmContent: "é".repeat(40_000) };
  assertEquals(await noteAfter(world, ["read_file", {}], large), undefined);
  assertEquals(await noteAfter(world, ["run_shell_command", {}], large), "Wind down");
});

Deno.test("Gemini CLI: an unreadable HOOKKIT_BUDGET refuses the prompt", async () => {
  using world = createWorld({ env: { CI: "true", HOOKKIT_BUDGET: "lots" } });
  const { decision, reason } = await hook(world, "BeforeAgent", { prompt: "Go." });
  assertEquals(decision, "deny");
  assertStringIncludes(reason, '"lots"');
});

Deno.test("Gemini CLI: in CI the lead is stopped, but not by its last reply's own tools", async () => {
  using world = createWorld({ env: { CI: "true", HOOKKIT_BUDGET: "10k" } });
  const first = lines(head(SESSION), response("r1", COSTLY));
  world.write(LEAD_FILE, first);
  await hook(world, "SessionStart");
  assertEquals(await noteAfter(world, ["glob", {}]), "This is your last reply");
  assertEquals(await hook(world, "AfterTool"), {});
  world.write(LEAD_FILE, first + lines(response("r2", COSTLY)));
  assertEquals((await hook(world, "AfterTool")).continue, false);
});

Deno.test("Gemini CLI: a transcript that cannot be counted is told to the user", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "10k" } });
  const transcript_path = world.write("chats/session-old.json", { messages: [] });
  const { systemMessage } = await hook(world, "AfterAgent", { transcript_path });
  assertStringIncludes(systemMessage, "cannot be counted");
});

for (const hooksConfig of [{ enabled: false }, { disabled: ["hookkit"] }]) {
  Deno.test(`Gemini CLI: install says that ${JSON.stringify(hooksConfig)} stops it`, async () => {
    using world = createWorld();
    world.write(`${world.home}/.gemini/settings.json`, { hooksConfig });
    const { code, stderr } = await world.hookkit(["install", "--host", "gemini"]);
    assertEquals(code, 1);
    assertStringIncludes(stderr, "turns hookkit off");
  });
}
