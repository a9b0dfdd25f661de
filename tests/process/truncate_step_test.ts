// What the truncation hook remembers between calls.
import { assert, assertEquals } from "@std/assert";
import { claudeSession, row } from "../rig/payloads.ts";
import { rows } from "../rig/sessions.ts";
import { createWorld } from "../rig/world.ts";

/** How many characters of an MCP result the model gets. */
async function given(session, chars, fields = {}) {
  const payload = { tool_name: "mcp__a__b", tool_response: rows(chars), ...fields };
  const reply = await session.hook("PostToolUse", payload);
  return reply.hookSpecificOutput?.updatedToolOutput.length ?? chars;
}

Deno.test("each step of a full window gets 8,000 characters, and a compaction makes room", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  session.append(row("r1", 195_000));
  assertEquals(await given(session, 7_900), 7_900);
  assert(await given(session, 7_900) <= 1_000);
  await session.step();
  assertEquals(await given(session, 7_900), 7_900);
  await session.step();
  await session.hook("SessionStart", { source: "compact" });
  assertEquals(await given(session, 49_000), 49_000);
});

Deno.test("a larger request that was answered proves a larger window", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  session.append(row("r1", 400_000));
  await session.step();
  session.append(row("r2", 195_000));
  assertEquals(await given(session, 49_000), 49_000);
});

Deno.test("a subagent that has ended is forgotten", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  const runs = `${world.state}/runs`;
  function remembered() {
    const { name } = [...Deno.readDirSync(runs)].find(({ name }) => name.endsWith(".json"));
    return Object.keys(JSON.parse(world.read(`${runs}/${name}`)).sessions[0].states.truncation);
  }
  await given(session, 100, { agent_id: "a" });
  await session.step();
  assertEquals(remembered().length, 2);
  await session.hook("SubagentStop", { agent_id: "a" });
  await session.step();
  assertEquals(remembered().length, 1);
});

Deno.test("a result is cut when the state cannot be used", async () => {
  using world = createWorld();
  world.write(world.state, "a file, where a folder should be");
  assert(await given(claudeSession(world), 400_000) <= 2_000);
});
