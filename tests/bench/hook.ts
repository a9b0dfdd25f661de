// What one hook call costs: against `node -e 0`, a peer, and after a long transcript.
import { BUNDLE, compile, RUN_BUNDLE } from "../../tools/build.ts";
import { pinnedPackage } from "../../tools/cache.ts";
import { claudeSession } from "../rig/payloads.ts";
import { CAN_MEASURE, createWorld, locate } from "../rig/world.ts";
import { exchange, history } from "../rig/history.ts";
import { inTurns, processTimer, ratio } from "./timing.ts";

const ROUNDS = 21;
const HOOK = ["hook", "--host", "claude"];

using world = createWorld({ env: { AI_AGENT: "claude-code_2-1-358_harness" } });
world.write(".hookkit.jsonc", {
  budget: { tokens: "100b" },
  sentinels: {
    notes: { setOn: { command: "go" }, clearOn: { write: "docs/**" }, remind: "Write." },
  },
});
const peer = world.write(
  "peer.mjs",
  `import { defineHook, runHook } from "cc-hooks-ts";
  await runHook(defineHook({ trigger: { Stop: true }, run: (context) => context.success() }));`,
);
Deno.symlinkSync(await pinnedPackage("cc-hooks-ts@2.1.251"), `${world.project}/node_modules`);

/** A session that has read this much. */
async function sessionOf(megabytes: number) {
  const session = claudeSession(world, crypto.randomUUID());
  session.append(history(megabytes));
  await session.step();
  return session;
}
const large = await sessionOf(100);

// Compiled only now: a program that has lain idle starts up to 3 ms later than a new one.
const [empty, executable] = [`${world.root}/empty`, `${world.root}/executable`];
await compile(world.write("empty.js", ""), empty);
await compile(BUNDLE, executable);

const output = (lines: number) => ({
  tool_name: "mcp__a__b",
  tool_use_id: "toolu_01",
  tool_response: "a line of a log\n".repeat(lines),
});
/** Makes the input of a call: a new exchange in the caller's transcript, and the payload. */
const call = (event: string, fields = {}) => (session) => () => {
  session.append(exchange(), fields.agent_id);
  return session.payload(event, { stop_hook_active: false, ...fields });
};
const CALLS = {
  "a step": call("PostToolBatch"),
  "a prompt": call("UserPromptSubmit"),
  "a stop": call("Stop"),
  "a subagent's step": call("PostToolBatch", { agent_id: "w", agent_type: "Explore" }),
  "a subagent's stop": call("SubagentStop", { agent_id: "w", agent_type: "Explore" }),
  "a spawn": call("PreToolUse", { tool_name: "Agent" }),
  "a 2 KB result": call("PostToolUse", output(125)),
  "a 20 KB result": call("PostToolUse", output(1250)),
  "a 480 KB result, cut": call("PostToolUse", output(30_000)),
};

const rows = {};
for (const [name, input] of Object.entries(CALLS)) {
  const fresh = await sessionOf(0);
  const timer = (command, session = fresh) => processTimer(world, command, input(session));
  const stop = () => fresh.payload("Stop", { stop_hook_active: false });
  const ms = inTurns(ROUNDS, {
    empty: processTimer(world, [empty]),
    fresh: timer([executable, ...HOOK]),
    large: timer([executable, ...HOOK], large),
    bundle: timer([...RUN_BUNDLE, ...HOOK]),
    node: processTimer(world, [locate("node"), "-e", "0"]),
    peer: processTimer(world, [locate("node"), peer], stop),
  });
  rows[name] = {
    "executable ÷ node -e 0": ratio(ms.fresh, ms.node),
    "empty executable ÷ node -e 0": ratio(ms.empty, ms.node),
    "bundle ÷ node -e 0": ratio(ms.bundle, ms.node),
    "bundle ÷ cc-hooks-ts": ratio(ms.bundle, ms.peer),
    "100 MB ÷ fresh": ratio(ms.large, ms.fresh),
    "node ms": Math.round(ms.node),
  };
}
console.table(rows);

const fresh = await sessionOf(0);

for (const [name, session] of CAN_MEASURE ? Object.entries({ fresh, large }) : []) {
  const { peakMb } = await world.measure(HOOK, { stdin: CALLS["a step"](session)() });
  console.log(`A step's peak memory, ${name}: ${Math.round(peakMb)} MB (target: 70)`);
}
