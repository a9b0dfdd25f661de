// State of format 1, as hookkit 0.1.0 wrote it while two real Claude Code sessions were each
// waiting for a subagent. Their transcripts go on to the end.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { fileStore } from "../../hooks/store/file_store.ts";
import { migrate } from "../../hooks/store/migrate.ts";
import { ROOT } from "../../tools/shell.ts";
import { failing } from "../rig/engine.ts";
import { claudeSession, faultsOf } from "../rig/payloads.ts";
import { killer } from "../rig/stress.ts";
import { createWorld, type World } from "../rig/world.ts";

const FIXTURE = Deno.readTextFileSync(`${ROOT}/tests/fixtures/format_1.txt`);

/** Puts the files in a world, as if they had been written a minute ago. */
function restore(world: World, { withTranscripts = false } = {}) {
  const shift = Date.now() - 60_000 - JSON.parse(FIXTURE).at;
  const old = JSON.parse(
    FIXTURE.replaceAll('"/world', `"${world.root}`)
      .replace(/(?<=[:,])\d{13}\b/g, (time) => String(Number(time) + shift))
      .replace(/\d{4}-[\d-]+T[\d:.]+Z/g, (time) => new Date(Date.parse(time) + shift).toJSON()),
  );
  for (const [name, { text, doubles, changedAt }] of Object.entries(old.state)) {
    const content = text ?? new Uint8Array(new Float64Array(doubles).buffer);
    Deno.utimeSync(world.write(`${world.state}/${name}`, content), 0, changedAt / 1000);
  }
  // Each row has its old length, since the state holds offsets.
  for (const [path, rows] of Object.entries(withTranscripts ? old.transcripts : {})) {
    const lines = rows.map(([bytes, row = {}]) => `${JSON.stringify(row).padEnd(bytes - 1)}\n`);
    world.write(path, lines.join(""));
  }
  world.write(".hookkit.jsonc", { budget: { tokens: "1m" } });
  world.write("../other/.hookkit.jsonc", { budget: { tokens: "100k" } });
  return old;
}

const status = (world, ...flags) => world.json(["budget", "status", "--json", ...flags]);
const gist = ({ ceiling, spent, usage, agents }) => (
  { ceiling, spent, usage, agents: agents.map(({ id, total }) => `${id} ${total}`).sort() }
);

Deno.test("with its transcripts deleted, old state shows what the old hookkit showed", async () => {
  using world = createWorld();
  const { statuses, ids } = restore(world);
  assertEquals(gist(await status(world, "--name", "folder")), gist(statuses.folder));
  const own = await status(world, "--name", "own", "--session", ids.commandHooks);
  assertEquals(gist(own), gist(statuses.commandHooks));
  const configured = await status(world, "--name", "session", "--session", ids.inProcess);
  assertEquals([configured.ceiling, configured.spent], [1_000_000, 8162]);
  assertMatch(await world.ok(["budget", "list"]), /ended +7,000 of 50,000 tokens.*ended/);
  assertStringIncludes(await world.ok(["budget", "status", "--name", "folder"]), "Started: 2 of 3");

  const amended = await status(world, "--session", "amended-session");
  assertEquals(gist(amended), gist(statuses.amended));
  assertEquals([amended.unpriced, amended.usd, own.unpriced, own.usd > 0], [4000, 0, 0, true]);

  const { hookSpecificOutput } = await claudeSession(world, ids.commandHooks)
    .hook("Stop", { background_tasks: [] });
  assertStringIncludes(hookSpecificOutput.additionalContext, "Write the notes.");
  assertEquals(faultsOf(world), []);
});

Deno.test("sessions in mid-budget are counted on from where each route had got to", async () => {
  using world = createWorld();
  const { ids, inTheEnd } = restore(world, { withTranscripts: true });
  const { spent } = await status(world, "--name", "folder");
  assertEquals(spent, inTheEnd.commandHooks + inTheEnd.inProcess);
  for (const [route, total] of Object.entries(inTheEnd)) {
    assertEquals((await status(world, "--name", "session", "--session", ids[route])).spent, total);
  }
});

Deno.test("a migration that is killed before any one of its writes is done again", async () => {
  for (let at = 0, isKilled = true; isKilled; at++) {
    using world = createWorld();
    const { statuses } = restore(world);
    const store = failing(fileStore(world.state), at, "kill");
    isKilled = await migrate(store, Date.now()).then(() => false, store.hasFailed);
    assertEquals(gist(await status(world, "--name", "folder")), gist(statuses.folder), `${at}`);
    assertEquals(faultsOf(world), []);
  }
});

Deno.test("so is one that kill -9 ends, by two processes at once", async () => {
  using world = createWorld();
  const { run, kills } = killer(world);
  while (kills() < 5) {
    const { statuses } = restore(world);
    await run(["sentinel", "list"]);
    for (const seen of await Promise.all([1, 2].map(() => status(world, "--name", "folder")))) {
      assertEquals(gist(seen), gist(statuses.folder));
    }
    Deno.removeSync(world.state, { recursive: true });
  }
});

Deno.test("an old plugin's call is not answered, and the command hooks ask once for an install", async () => {
  using world = createWorld();
  world.write(`${world.home}/.claude/skills/hookkit/hooks/register.js`, "// Of 0.1.0.");
  const session = claudeSession(world);
  assertEquals(await session.hook("Stop", {}, { env: { HOOKKIT_METERING: "" } }), {});
  assertStringIncludes((await session.hook("Stop")).systemMessage, "Run: hookkit install");
  assertEquals(await session.hook("UserPromptSubmit"), {});
});
