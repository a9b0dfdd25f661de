import { assert, assertEquals, assertMatch } from "@std/assert";
import { listFolder } from "../../hooks/files.ts";
import { NEWEST, runClaude } from "../rig/claude.ts";
import { mcpRows, ROWS_SERVER } from "../rig/mcp.ts";
import { PROMPT_TOO_LONG, startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";

const MAX_CHARS = 460_000;

function idsOf({ body }, type, field) {
  const blocks = body.messages.flatMap(({ content }) => content);
  return blocks.filter((block) => block.type === type).map((block) => block[field]).sort();
}

const OVERFLOWS = {
  "one huge result": [10, 4_750],
  "three results too big together": [2_000, 2_000, 2_000],
};
for (const version of [NEWEST, "2.1.163"]) {
  for (const [cause, sizes] of Object.entries(OVERFLOWS)) {
    Deno.test(`a session killed by ${cause} goes on once recovered (${version})`, async () => {
      using world = createWorld();
      await using model = startModel(({ kind, number, text }) => {
        if (text.length > MAX_CHARS) return PROMPT_TOO_LONG;
        if (kind === "turn" && number === 1) {
          return { calls: sizes.map((n) => mcpRows("whole", n)) };
        }
      });
      const run = (prompt, ...args) =>
        runClaude(world, model, prompt, { version, args: [...args, ...ROWS_SERVER] });
      const { sessionId } = await run("Fetch the rows.");
      const projects = `${world.home}/.claude/projects`;
      const transcript = `${projects}/${listFolder(projects)[0].name}/${sessionId}.jsonl`;
      assertMatch((await run("Are you there?", "--resume", sessionId)).result, /too long/);

      const report = await world.ok(["recover", transcript]);
      assertMatch(report, new RegExp(`^Shortened ${sizes.filter((n) => n > 10).length} tool`));
      const [, newId] = /claude --resume (\S+)/.exec(report);
      assertEquals((await run("And now?", "--resume", newId)).result, "Done.");
      const last = model.turns().at(-1);
      assert(last.text.includes("Fetch the rows.") && last.text.includes("characters omitted"));
      assertEquals(idsOf(last, "tool_use", "id").length, sizes.length);
      assertEquals(idsOf(last, "tool_result", "tool_use_id"), idsOf(last, "tool_use", "id"));
    });
  }
}
