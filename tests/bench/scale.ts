// What a step and a status line cost once there is much state, and what `serve` keeps in memory.
import { handle } from "../../hooks/engine/handle.ts";
import { fileStore } from "../../hooks/store/file_store.ts";
import { systemServices } from "../../hooks/system.ts";
import { EXECUTABLE } from "../../tools/build.ts";
import { exchange } from "../rig/history.ts";
import { claudeSession } from "../rig/payloads.ts";
import { pluginSession } from "../rig/stress.ts";
import { createWorld } from "../rig/world.ts";
import { inTurns, processTimer, ratio } from "./timing.ts";

const [ROUNDS, MANY, EVENTS] = [41, 2000, 100_000];
const env = { AI_AGENT: "claude-code_2-1-358_harness" };

/** Gives timers for a session with so many ended subagents, beside so many ended sessions. */
async function prepare(world, budget: string, { agents = 0, sessions = 0 }) {
  if (budget === "folder") await world.ok(["budget", "start", "100b"]);
  else world.write(`${world.home}/.config/hookkit/config.jsonc`, { budget: { daily: "100b" } });
  // The state is made in this process, which takes seconds and not minutes.
  Deno.env.set("XDG_CONFIG_HOME", `${world.home}/.config`);
  const services = { ...systemServices(), store: fileStore(world.state) };
  const send = (payload) => handle({ host: "claude", payload, env, pid: `${Deno.pid}` }, services);

  for (let count = 0; count < sessions; count++) {
    const old = claudeSession(world, crypto.randomUUID());
    await send(old.payload("SessionStart"));
    old.append(exchange({ mostChars: 200 }));
    await send(old.payload("SessionEnd"));
  }
  const session = claudeSession(world, crypto.randomUUID());
  await send(session.payload("SessionStart"));
  for (let count = 0; count < agents; count++) {
    const fields = { agent_id: crypto.randomUUID().slice(-17), agent_type: "general-purpose" };
    await send(session.payload("SubagentStart", fields));
    session.append(exchange({ mostChars: 200 }), fields.agent_id);
    await send(session.payload("SubagentStop", fields));
  }
  return {
    step: processTimer(world, [EXECUTABLE, "hook", "--host", "claude"], () => {
      session.append(exchange());
      return session.payload("PostToolBatch");
    }),
    "status --line": processTimer(world, [EXECUTABLE, "budget", "status", "--line"]),
  };
}

const rows = {};
for (const budget of ["folder", "daily"]) {
  using a = createWorld({ env }), b = createWorld({ env }), c = createWorld({ env });
  const fresh = await prepare(a, budget, {});
  const agents = await prepare(b, budget, { agents: MANY });
  const sessions = await prepare(c, budget, { sessions: MANY });
  for (const name of Object.keys(fresh)) {
    const ms = inTurns(ROUNDS, { fresh: fresh[name], agents: agents[name], old: sessions[name] });
    rows[`${name}, ${budget} budget`] = {
      "fresh ms": Math.round(ms.fresh),
      "2,000 agents ÷ fresh": ratio(ms.agents, ms.fresh),
      "2,000 old sessions ÷ fresh": ratio(ms.old, ms.fresh),
    };
  }
}
console.table(rows);

using world = createWorld({ env: { HOOKKIT_BUDGET: "100b" } });
await using plugin = pluginSession(world);
const megabytes = {};
for (let events = 2; events <= EVENTS; events += 2) {
  await plugin.request(1000);
  if (events % (EVENTS / 5) !== 0) continue;
  const { stdout } = await world.run([`${world.bin}/ps`, "-o", "rss=", `${plugin.serve().pid}`]);
  megabytes[events] = Math.round(Number(stdout) / 1024);
}
console.table({ "serve's MB after so many events": megabytes });
