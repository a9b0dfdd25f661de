// What the real hosts sent in one session with a subagent, through the engine in memory.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { dirname } from "node:path";
import { listRuns } from "../../hooks/store/runs.ts";
import { ROOT } from "../../tools/shell.ts";
import { failing, memoryEngine } from "../rig/engine.ts";

/** How each recording's host is told that a spawn is refused. */
const REFUSALS = {
  claude: /"permissionDecision":"deny"/,
  claude_in_process: /"deny":"\[hookkit\]/,
  codex: /"permissionDecision":"deny"/,
  gemini: /"decision":"deny"/,
  openclaw: /"block":true/,
};
const DAILY = { budget: { daily: "10m" } };
const WINDS_DOWN = { budget: { tokens: "100k", windDownAt: 0.01 } };

/** Plays a recording. `deliver` may do more with a message than send it. */
async function replay(name: string, settings, deliver = (engine, message) => engine.send(message)) {
  const root = Deno.makeTempDirSync().replaceAll("\\", "/");
  const [{ host, spent }, ...calls] = Deno
    .readTextFileSync(`${ROOT}/tests/fixtures/recorded/${name}.jsonl`)
    .replaceAll('"/world', `"${root}`).trim().split("\n").map((line) => JSON.parse(line));
  const engine = memoryEngine(settings);
  const replies: string[] = [];
  try {
    for (const { at, env, id, payload, rows = {} } of calls) {
      engine.clock.time = at;
      for (const [path, gained] of Object.entries(rows)) {
        Deno.mkdirSync(dirname(path), { recursive: true });
        const text = gained.map((row) => `${JSON.stringify(row)}\n`).join("");
        Deno.writeTextFileSync(path, text, { append: true });
        Deno.utimeSync(path, at / 1000, at / 1000);
      }
      // With CI set, Gemini CLI's adapter asks the system nothing about the process.
      const message = { host, payload, env: { ...env, HOME: root, CI: "1" }, relay: id && { id } };
      replies.push(JSON.stringify((await deliver(engine, message)).reply));
    }
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
  return { engine, spent, replies: replies.filter((reply) => reply !== "{}") };
}

for (const [name, refusal] of Object.entries(REFUSALS)) {
  Deno.test(`${name}: the count is the model's, and nothing is said`, async () => {
    const { engine, spent, replies } = await replay(name, DAILY);
    assertEquals([engine.spent(), engine.shared("daily")], [spent, spent.total]);
    assertEquals([replies, engine.faults()], [[], []]);
  });

  Deno.test(`${name}: the spawn is refused past wind-down, in the host's words`, async () => {
    const { engine, replies } = await replay(name, WINDS_DOWN);
    assertMatch(replies.join("\n"), refusal);
    assertEquals(engine.faults(), []);
  });

  Deno.test(`${name}: a kill before any write, and the message again, leave the count exact`, async () => {
    for (let at = 0, isKilled = true; isKilled; at++) {
      isKilled = false;
      const { engine, spent } = await replay(name, DAILY, async (engine, message) => {
        const store = failing(engine.store, at, "kill");
        const answer = await engine.send(message, store);
        isKilled ||= store.hasFailed();
        // A plugin also sends it again if only the answer was lost.
        return store.hasFailed() || message.relay ? engine.send(message) : answer;
      });
      assertEquals([engine.spent(), engine.shared("daily")], [spent, spent.total], `write ${at}`);
      assert(isKilled || at > 2);
    }
  });

  Deno.test(`${name}: a refusal goes out though nothing can be written`, async () => {
    const { replies } = await replay(name, WINDS_DOWN, async (engine, message) => {
      const { reply } = await engine.send(message, failing(engine.store, 0, "kill"));
      await engine.send(message);
      return { reply };
    });
    assertMatch(replies.join("\n"), refusal);
  });
}

for (const name of Object.keys(REFUSALS)) {
  Deno.test(`${name}: a rule's reminder is given at the end, or is due at the next prompt`, async () => {
    const sentinels = { notes: { setOn: { shell: ["echo lead"] }, remind: "Write the notes." } };
    const { engine, replies } = await replay(name, { sentinels });
    const [{ sessions: [{ states }] }] = listRuns(engine.store);
    const isDue = states.sentinels.set[0].due === true;
    assertEquals(replies.filter((reply) => reply.includes("Write the notes.")).length, +!isDue);
  });
}
