import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { claudeSession } from "../rig/payloads.ts";
import { createWorld } from "../rig/world.ts";

const set = (world, id) =>
  world.ok(["sentinel", "set", "notes", "--remind", "Write.", "--session", id]);
const isContinued = async (session, options?) =>
  "hookSpecificOutput" in await session.hook("Stop", {}, options);

Deno.test("a sentinel without a session is refused, naming --session", async () => {
  using world = createWorld();
  const { code, stderr } = await world.hookkit(["sentinel", "set", "notes", "--remind", "Write."]);
  assertEquals(code, 2);
  assertStringIncludes(stderr, "--session");
});

Deno.test("a sentinel set in one session is silent in another", async () => {
  using world = createWorld();
  await set(world, "a");
  assertMatch(await world.ok(["sentinel", "list"]), /notes +a .*Write\./);
  assertEquals(await isContinued(claudeSession(world, "b")), false);
  assertEquals(await isContinued(claudeSession(world, "a")), true);
});

for (
  const [name, env, rows, expected] of [
    ["2.1.161", { AI_AGENT: "claude-code_2-1-161_harness" }, "", false],
    ["2.1.120, as it names itself", { AI_AGENT: "claude-code/2.1.120/harness" }, "", false],
    ["2.1.163", { AI_AGENT: "claude-code_2-1-163_harness" }, "", true],
    ["an unknown version", { AI_AGENT: "my-wrapper" }, "", false],
    [
      "a wrapped 2.1.163",
      { AI_AGENT: "my-wrapper" },
      '{"version":"2.1.1"}\n{"version":"2.1.163"}\n{}\n',
      true,
    ],
    ["an overridden version", { HOOKKIT_HOST_VERSION: "2.1.100" }, "", false],
  ]
) {
  Deno.test(`on ${name} the reminder comes ${expected ? "at the stop" : "with the next prompt"}`, async () => {
    using world = createWorld();
    const session = claudeSession(world, "a", env);
    session.append(rows);
    await set(world, "a");
    assertEquals(await isContinued(session), expected);
    assertEquals("hookSpecificOutput" in await session.hook("UserPromptSubmit"), !expected);
  });
}

Deno.test("in a sandbox, the commands name the cause and the way that works", async () => {
  using world = createWorld({ env: { CLAUDE_CODE_SESSION_ID: "a" } });
  world.env.HOOKKIT_STATE_DIR = world.write("a-file", "");
  for (
    const args of [["sentinel", "set", "notes", "--remind", "Write."], ["budget", "start", "1m"]]
  ) {
    const { code, stderr } = await world.hookkit(args);
    assertEquals(code, 1);
    assertMatch(stderr, /Cannot write the state folder.*a-file.*\n.*sandbox.*\.hookkit\.jsonc/);
  }
});
