// What one hook call or command costs: against an empty program, a peer, and as the session grows.
import { BUNDLE, compile, RUN_BUNDLE } from "../../tools/build.ts";
import { pinnedPackage } from "../../tools/cache.ts";
import { claudeSession } from "../rig/payloads.ts";
import { CAN_MEASURE, createWorld, locate } from "../rig/world.ts";
import { exchange, history } from "../rig/history.ts";
import { inTurns, processTimer, ratio } from "./timing.ts";

const ROUNDS = 81;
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

/** A session that has read this much, with this many finished workers. */
async function sessionOf(megabytes: number, workers: number) {
  const session = claudeSession(world, crypto.randomUUID());
  session.append(history(megabytes));
  for (let worker = 0; worker < workers; worker++) {
    const id = crypto.randomUUID().slice(-17);
    session.append(exchange(), id);
    world.write(session.fileOf(id).replace(/jsonl$/, "meta.json"), {});
    await session.hook("SubagentStop", { agent_id: id, agent_type: "general-purpose" });
  }
  await new Promise((resolve) => setTimeout(resolve, 1100));
  await session.step();
  return session;
}
const [usual, large] = [await sessionOf(10, 100), await sessionOf(100, 1000)];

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
// The build rehearses only the first three.
const CALLS = {
  "a step": call("PostToolBatch"),
  "a prompt": call("UserPromptSubmit"),
  "a stop": call("Stop"),
  "a worker's step": call("PostToolBatch", { agent_id: "w", agent_type: "Explore" }),
  "a worker's stop": call("SubagentStop", { agent_id: "w", agent_type: "Explore" }),
  "a dispatch": call("PreToolUse", { tool_name: "Agent" }),
  "a 2 KB result": call("PostToolUse", output(125)),
  "a 20 KB result": call("PostToolUse", output(1250)),
  "a 480 KB result, cut": call("PostToolUse", output(30_000)),
};

// Deno caches the bundle's compiled code at one call in eight.
const warmUp = CALLS["a step"](await sessionOf(0, 0));
inTurns(ROUNDS, { warmUp: processTimer(world, [...RUN_BUNDLE, ...HOOK], warmUp) });

const rows = {};
for (const [name, input] of Object.entries(CALLS)) {
  const fresh = await sessionOf(0, 0);
  const timer = (command, session = fresh) => processTimer(world, command, input(session));
  const stop = () => fresh.payload("Stop", { stop_hook_active: false });
  const ms = inTurns(ROUNDS, {
    empty: processTimer(world, [empty]),
    fresh: timer([executable, ...HOOK]),
    usual: timer([executable, ...HOOK], usual),
    large: timer([executable, ...HOOK], large),
    bundle: timer([...RUN_BUNDLE, ...HOOK]),
    node: processTimer(world, [locate("node"), "-e", "0"]),
    peer: processTimer(world, [locate("node"), peer], stop),
  });
  rows[name] = {
    "executable ÷ empty": ratio(ms.fresh, ms.empty),
    "100 workers, 10 MB ÷ fresh": ratio(ms.usual, ms.fresh),
    "1,000, 100 MB ÷ fresh": ratio(ms.large, ms.fresh),
    "bundle ÷ node -e 0": ratio(ms.bundle, ms.node),
    "bundle ÷ cc-hooks-ts": ratio(ms.bundle, ms.peer),
    "empty ms": Math.round(ms.empty),
  };
}
console.table(rows);

const fresh = await sessionOf(0, 0);
const COMMANDS = {
  "budget status --line": ["budget", "status", "--line"],
  "sentinel set": ["sentinel", "set", "notes", "--remind", "Write."],
};
console.table(Object.fromEntries(
  Object.entries(COMMANDS).map(([name, args]) => {
    const timer = ({ id }) => processTimer(world, [executable, ...args, "--session", id]);
    const timers = { fresh: timer(fresh), usual: timer(usual), large: timer(large) };
    const { base, ...ms } = inTurns(ROUNDS, { base: processTimer(world, [empty]), ...timers });
    return [
      `${name} ÷ empty`,
      Object.fromEntries(Object.entries(ms).map(([size, time]) => [size, ratio(time, base)])),
    ];
  }),
));

for (const [name, session] of CAN_MEASURE ? Object.entries({ fresh, large }) : []) {
  const { peakMb } = await world.measure(HOOK, { stdin: CALLS["a step"](session)() });
  console.log(`A step's peak memory, ${name}: ${Math.round(peakMb)} MB (target: 70)`);
}
