// Seeded damage to payloads, transcripts and config at once.
import { assert, assertEquals } from "@std/assert";
import { EVENTS } from "../../hooks/hosts/claude/install.ts";
import { claudeSession, faultsOf, row } from "../rig/payloads.ts";
import { mutate, seeded } from "../rig/random.ts";
import { createWorld } from "../rig/world.ts";

const CONFIG = {
  budget: { tokens: "9k", maxParallel: 2, enforce: "all", weights: { input: 1 } },
  truncate: { maxChars: 300 },
  sentinels: { notes: { setOn: { tool: ["*"] }, clearOn: { write: "docs/**" }, remind: "Write." } },
};
const FIELDS = {
  agent_type: "Explore",
  tool_input: { command: "ls", file_path: "docs/a.md", run_in_background: true },
  tool_response: {
    type: "text",
    stdout: "line\n".repeat(200),
    file: { content: "line\n".repeat(200) },
  },
  background_tasks: [{ id: "w", type: "subagent" }],
  context_window: { context_window_size: 200_000 },
  prompt: "Go.",
};
const SPECIFIC = {
  PreToolUse: ["permissionDecision", "permissionDecisionReason", "additionalContext"],
  PostToolUse: ["updatedToolOutput"],
  SessionEnd: [],
};

/** Any other fault is a crash. */
const BAD_INPUT = /the payload (is not|has no)|rows that are not JSON|200 levels/;

Deno.test("hook exits 0 with a reply that the host accepts, whatever it is given", async () => {
  using world = createWorld();
  const random = seeded(7);
  let answered = 0;
  for (let round = 0; round < 120; round++) {
    const session = claudeSession(world, `session-${round >> 4}`);
    world.write(".hookkit.jsonc", mutate(CONFIG, random));
    session.append(`${mutate(JSON.parse(row(`m${round}`, 3000)), random)}\n`);
    const { name } = random.pick(EVENTS);
    const tool_name = random.pick(["Agent", "Bash", "Read", "Write", "mcp__a__b"]);
    const agent_id = random.pick(["w", undefined]);
    const stdin = mutate(session.payload(name, { ...FIELDS, tool_name, agent_id }), random);
    const env = { HOOKKIT_HOST_VERSION: "2.1.358" };
    const reply = await world.json(["hook", "--host", "claude"], { stdin, env });

    const { hookSpecificOutput, systemMessage = "", stopReason = "", continue: _, ...unknown } =
      reply;
    // Only a prompt can be refused.
    if (name === "UserPromptSubmit" && unknown.decision === "block") continue;
    assertEquals(
      [unknown, typeof systemMessage, typeof stopReason],
      [{}, "string", "string"],
      stdin,
    );
    if (hookSpecificOutput === undefined) continue;
    answered++;
    const { hookEventName, ...fields } = hookSpecificOutput;
    assertEquals(hookEventName, name);
    for (const key of Object.keys(fields)) {
      assert((SPECIFIC[name] ?? ["additionalContext"]).includes(key), stdin);
    }
  }
  assert(answered > 8, `only ${answered} replies said anything`);
  assertEquals(faultsOf(world).filter(({ message }) => !BAD_INPUT.test(message)), []);
});
