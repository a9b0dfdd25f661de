// Crowds, kills and long files, at any size: small in the everyday suite, and large in the soaks.
import { assert, assertEquals } from "@std/assert";
import { serveArguments } from "../../hooks/relay/protocol.ts";
import { Relay } from "../../hooks/relay/relay.ts";
import { claudeSession, faultsOf, row } from "./payloads.ts";
import { seeded } from "./random.ts";
import { exchanges, jsonl, piSession } from "./sessions.ts";
import { createWorld, finish, kill, type World } from "./world.ts";

const HOOK = ["hook", "--host", "claude"];
const range = (count: number) => Array.from({ length: count }, (_, index) => index);

export async function crowdOfHooks(count: number, runtime) {
  using world = createWorld({ runtime });
  const session = claudeSession(world);
  await world.ok(["budget", "start", "1m", "--max-agents", "7"]);
  const refusals = await Promise.all(range(count).map(() => session.dispatch()));
  assertEquals(refusals.filter((reason) => reason === undefined).length, 7);

  const size = Math.floor(920_000 / count);
  const notes = await Promise.all(
    range(count).map((i) => {
      const agent_id = i % 2 ? `w${i}` : undefined;
      session.append(row(`m${i}`, size), agent_id);
      return agent_id ? session.hook("SubagentStop", { agent_id }).then(() => "") : session.step();
    }),
  );
  notes.push(await session.step());
  assertEquals(notes.filter((note) => note?.includes("running out")).length, 1);
  Deno.removeSync(`${world.home}/.claude`, { recursive: true });
  assertEquals([(await session.status()).spent, faultsOf(world)], [size * count, []]);
}

/** Makes a function that runs hookkit and kills it near the end of its run, where it writes. */
export function killer(world: World) {
  const { fraction } = seeded(1);
  let [lifetime, kills] = [50, 0];
  async function run(args: string[], stdin?) {
    const child = world.spawnHookkit(args);
    const ended = finish(child, stdin);
    const due = new Promise((resolve) => setTimeout(resolve, lifetime * (0.7 + 0.6 * fraction())));
    if (await Promise.race([child.status, due]) === undefined) kill(child);
    const { code } = await ended;
    await due;
    lifetime *= code === 0 ? 0.9 : 1.05;
    if (code !== 0) kills++;
  }
  return { run, kills: () => kills };
}

export async function killsOfHook(count: number) {
  using world = createWorld();
  const session = claudeSession(world);
  const { run, kills } = killer(world);
  await world.ok(["budget", "start", "1b"]);
  await session.hook("SessionStart");
  let rounds = 0;
  for (; kills() < count; rounds++) {
    const agent_id = rounds % 2 ? "w" : undefined;
    session.append(range(100).map((i) => row(`${rounds}-${i}`, 1)).join(""), agent_id);
    await run(HOOK, session.payload("PostToolBatch", { agent_id }));
  }
  assertEquals([(await session.status()).spent, faultsOf(world)], [100 * rounds, []]);
}

export async function killsOfRecover(count: number) {
  using world = createWorld();
  const { run, kills } = killer(world);
  const original = jsonl(piSession(exchanges([900_000, 100])));
  const file = world.write("s.jsonl", original);
  await world.ok(["recover", file]);
  const { length } = world.read(file);
  while (kills() < count) {
    await run(["recover", world.write(file, original)]);
    const text = world.read(file);
    assert(text.startsWith(original) && [original.length, length].includes(text.length));
  }
}

/** Plays the plugin's side of a session, with the real relay and a real `serve`. */
export function pluginSession(world: World, id = "session-1") {
  const [relay, { payload }] = [new Relay(), claudeSession(world, id)];
  let child: Deno.ChildProcess | undefined;
  const pipes = {
    open() {
      child = world.spawnHookkit(serveArguments("claude"), {
        env: { HOOKKIT_HOST_VERSION: "2.1.358" },
      });
      const output = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
      return Promise.resolve({ child, input: child.stdin.getWriter(), output });
    },
    send: ({ input }, text) => input.write(new TextEncoder().encode(text)),
    read: async ({ output }) => (await output.read()).value,
    close: ({ child, input, output }) =>
      Promise.allSettled([input.close(), output.cancel(), child.stderr.cancel(), child.status]),
  };
  const send = (name: string, fields = {}) => relay.send(pipes, payload(name, fields));
  return {
    send,
    serve: () => child!,
    /** The two events around one request of the main agent's. */
    async request(input_tokens: number) {
      await send("turn.step");
      await send("turn.step.done", { result: { usage: { input_tokens, model: "a-model" } } });
    },
    async [Symbol.asyncDispose]() {
      kill(child!);
      await child!.status;
    },
  };
}

export async function killsOfServe(count: number) {
  using world = createWorld();
  const { between } = seeded(1);
  await world.ok(["budget", "start", "1b"]);
  await using plugin = pluginSession(world);
  let requests = 0;
  for (let kills = 0; kills < count; kills++) {
    const serve = await plugin.request(1).then(plugin.serve);
    requests++;
    setTimeout(() => kill(serve), between(0, 10));
    for (; plugin.serve() === serve; requests++) await plugin.request(1);
  }
  const { spent } = await world.json(["budget", "status", "--json"]);
  assertEquals([spent, faultsOf(world)], [requests, []]);
}

export async function longTranscript(megabytes: number) {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "1b" } });
  const session = claudeSession(world);
  const result = `${JSON.stringify({ type: "user", text: "é".repeat(15_000) })}\n`;
  const blocks = megabytes / 30;
  for (const block of range(blocks)) {
    session.append(range(1000).map((i) => row(`${block}-${i}`, 3, 4) + result).join(""));
  }
  const { stdout, peakMb } = await world.measure(HOOK, { stdin: session.payload("PostToolBatch") });
  assertEquals([stdout, peakMb < 150], ["{}\n", true], `${peakMb} MB`);
  Deno.removeSync(session.transcript);
  assertEquals((await session.status()).spent, 7000 * blocks);
}
