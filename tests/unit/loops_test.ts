import { assertEquals } from "@std/assert";
import { mergeConfig } from "../../lib/config/config.ts";
import { loops } from "../../lib/loops/loops.ts";
import { asBuiltIn } from "../../lib/own/built_in.ts";
import { testHook } from "../../testing.ts";
import { memoryEngine } from "../rig/engine.ts";

let tick = 0;
/** A capital letter is a call that fails, and a small one a call that works. */
const SPECIAL = {
  "~": () => ({ shell: "make", failed: true, result: `took ${tick++} ms` }),
  "5": () => ({ shell: "sleep 5 && curl x" }),
  "4": () => ({ shell: "sleep 4.5" }),
  "m": () => ({ shell: "sleep 1m" }),
};

/** What comes of each step: `n` a note, `s` a stop, `S` one that the user is told of. */
async function play(steps: string, agentOf = (_: number) => undefined): Promise<string> {
  const session = await testHook(loops);
  let seen = "";
  for (const [at, letter] of [...steps].entries()) {
    const call = SPECIAL[letter]?.() ?? { shell: letter, failed: /[A-Z]/.test(letter) };
    const { agent, user, stopped } = letter === "|"
      ? await session.prompt("Again.")
      : letter === "!"
      ? await session.stop()
      : await session.afterStep([call], agentOf(at));
    seen += stopped ? (user.startsWith("hookkit: ") ? "S" : "s") : agent ? "n" : ".";
  }
  return seen;
}

const CASES = {
  "one failing call": ["AAAAAA", "..n.Ss"],
  "a cycle of two, of which one works": ["aBaBaBaBaB", ".....n...S"],
  "a cycle of five": ["abcdE".repeat(5), `${".".repeat(14)}n${".".repeat(9)}S`],
  "a cycle of six": ["abcdeF".repeat(6), ".".repeat(36)],
  "calls that work": ["aaaaaaabababababab", ".".repeat(18)],
  "results that change": ["~~~~~~~", "......."],
  "a different step between tries": ["AbAcAdAeAfAg", "............"],
  "a sleep of 5 seconds": ["A5".repeat(6), ".".repeat(12)],
  "a sleep of a minute": ["Am".repeat(6), ".".repeat(12)],
  "a shorter sleep": ["A4".repeat(5), ".....n...S"],
  "a prompt": ["AAAA|AAAAA", "..n....n.S"],
  "one try in each turn": ["A!".repeat(6), ".".repeat(12)],
  "a way out": ["AAAAAbA", "..n.S.."],
};
for (const [name, [steps, seen]] of Object.entries(CASES)) {
  Deno.test(`loops: ${name}`, async () => assertEquals(await play(steps), seen));
}

Deno.test("loops: each agent has its own count", async () => {
  assertEquals(await play("AAAAAA", (at) => `agent-${at % 2}`), "....nn");
  assertEquals(await play("AAAAAA", () => "unknown"), "......");
});

Deno.test("loops: a turn's end resets neither a subagent, nor an agent that a hook keeps going", async () => {
  assertEquals(await play("AA!A", () => "worker"), "...n");
  const session = await testHook({
    ...loops,
    stop: (given) => (loops.stop(given), { continueWith: "Go on." }),
  });
  let seen;
  for (let round = 0; round < 5; round++) {
    await session.stop();
    seen = await session.afterStep([{ shell: "make", failed: true }]);
  }
  assertEquals(seen.stopped, true);
});

Deno.test("loops: a project can turn it off, unless the user has turned it on", () => {
  const pairs = [[], [false], [undefined, false], [true, false], [false, true]];
  assertEquals(
    pairs.map(([user, project]) => mergeConfig({ loops: user }, { loops: project }).loops),
    [true, false, false, true, true],
  );
});

async function stopsOnClaude(settings: object, works: boolean): Promise<boolean> {
  const { send, faults, store } = memoryEngine(settings);
  const raise = (hook_event_name: string, fields: object) =>
    send({ host: "claude", payload: { hook_event_name, session_id: "session-1", ...fields } });
  let stopped = false;
  for (let round = 0; round < 5; round++) {
    const call = {
      tool_name: "mcp__a__b",
      tool_input: { key: "hunter2" },
      tool_use_id: `id${round}`,
      tool_response: "Any text",
    };
    if (works) await raise("PostToolUse", call);
    stopped = (await raise("PostToolBatch", { tool_calls: [call] })).reply.continue === false;
  }
  assertEquals(faults(), []);
  assertEquals(
    new TextDecoder().decode(store.read("runs/session-1.json")).includes("hunter2"),
    false,
  );
  return stopped;
}

Deno.test("loops: on Claude Code a call has failed if it raised no PostToolUse", async () => {
  assertEquals(await stopsOnClaude({}, false), true);
  assertEquals(await stopsOnClaude({}, true), false);
  assertEquals(await stopsOnClaude({ loops: false }, false), false);
});

Deno.test("loops: a subagent that is stopped gives up its place", async () => {
  const { send } = memoryEngine({ budget: { maxParallel: 1 } });
  const raise = async (hook_event_name: string, fields: object) =>
    (await send({
      host: "claude",
      payload: { hook_event_name, session_id: "session-1", ...fields },
    })).reply;
  const spawns = async (tool_use_id: string) =>
    (await raise("PreToolUse", { tool_name: "Agent", tool_use_id })).hookSpecificOutput
      ?.permissionDecision !== "deny";
  const fail = () => raise("PostToolBatch", { agent_id: "w", tool_calls: [{ tool_name: "Read" }] });
  await spawns("first");
  await raise("SubagentStart", { agent_id: "w" });
  for (let round = 0; round < 4; round++) await fail();
  assertEquals(await spawns("second"), false);
  await fail();
  assertEquals(await spawns("third"), true);
});

Deno.test("loops: a subagent's stop lasts until it has ended", () => {
  const hook = asBuiltIn(loops, () => true);
  const calls = [{ tool: "exec", input: { command: "make" }, result: "Error", failed: true }];
  const raise = (state, kind) => hook.decide({ kind, agent: "w", calls }, state, {});
  let state;
  for (let round = 0; round < 5; round++) state = raise(state, "step").state;
  assertEquals(raise(state, "request").actions.map(({ kind }) => kind), ["stop-agent"]);
  assertEquals(raise(raise(state, "worker-stop").state, "request").actions, []);
});
