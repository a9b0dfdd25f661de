import { assert, assertEquals, assertMatch } from "@std/assert";
import { listFolder } from "../../hooks/files.ts";
import { NEWEST, runClaude, startClaude } from "../rig/claude.ts";
import { mcpRows, ROWS_SERVER } from "../rig/mcp.ts";
import { rows } from "../rig/sessions.ts";
import { assertPaired, idsOf, strictModel } from "../rig/window.ts";
import { createWorld } from "../rig/world.ts";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const DEATHS = {
  results: { calls: () => times(3, () => mcpRows("whole", 3_000)), says: /3 tool results/ },
  "tool inputs": {
    calls: ({ project }) =>
      times(
        3,
        (at) => ({
          name: "Write",
          input: { file_path: `${project}/${at}`, content: rows(300_000) },
        }),
      ),
    says: /3 tool inputs/,
  },
  images: {
    calls: (world) =>
      times(90, (at) => {
        const file_path = world.write(
          `${at}.png`,
          Uint8Array.from(atob(PNG), (c) => c.charCodeAt(0)),
        );
        return { name: "Read", input: { file_path } };
      }),
    paste: rows(200_000),
    // Compaction leaves images out, and so gets over this one.
    env: { DISABLE_COMPACT: "1" },
    says: /\d+ images in/,
  },
  "one paste": { calls: () => [], paste: rows(1_200_000), says: /1 pasted text/ },
  "a bad tool id": {
    calls: () => [mcpRows("plain", 1)],
    damage: (text) => text.replaceAll("toolu_", "functions.rows:"),
    says: /1 invalid tool id/,
  },
};

for (const [cause, { calls, paste = "", damage, env, says }] of Object.entries(DEATHS)) {
  for (const version of [NEWEST, "2.1.163", ...cause === "one paste" ? ["2.1.287"] : []]) {
    Deno.test(`a session killed by ${cause} goes on after a bare recover (${version})`, async () => {
      using world = createWorld();
      const made = calls(world);
      await using model = strictModel(({ kind, number }) => ({
        calls: kind === "turn" && number === 1 ? made : [],
        delayMs: 0,
      }));
      const run = (prompt, id) =>
        runClaude(world, model, prompt, { version, env, args: ["--resume", id, ...ROWS_SERVER] });
      await using first = await startClaude(world, model, { version, env, args: ROWS_SERVER });
      const { sessionId } = await first.send(`Do the task.\n${paste}`);
      await first.end();
      const projects = `${world.home}/.claude/projects`;
      const transcript = `${projects}/${listFolder(projects)[0].name}/${sessionId}.jsonl`;
      if (damage) world.write(transcript, damage(world.read(transcript)));
      assertMatch((await run("Are you there?", sessionId)).result, /too long|should match/);

      const original = world.read(transcript);
      const report = await world.ok(["recover"]);
      assertMatch(report, says);
      assertEquals((await world.json(["recover", "--json"])).changed, false);
      assertEquals(
        (await run("And now?", /claude --resume (\S+)/.exec(report)[1])).result,
        "Done.",
      );
      const last = model.turns().at(-1);
      assert(last.text.includes("Do the task.") && world.read(transcript) === original);
      assertEquals(idsOf(last, "tool_use", "id").length, made.length);
      assertPaired(last);
    });
  }
}
