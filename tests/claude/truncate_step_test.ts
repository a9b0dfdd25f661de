// The results of one step share the window, on the real client.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { mcpRows, ROWS_SERVER } from "../rig/mcp.ts";
import { assertAllRead, largeStep, linesOf, read, readOn } from "../rig/window.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, SETUPS } from "./routes.ts";

const STEPS = [
  { count: 11, full: 0.1, script: "ASCII", agent: "lead" },
  { count: 40, full: 0.9, script: "CJK", agent: "lead" },
  { count: 6, full: 0.6, script: "CJK", agent: "sub" },
];

for (const { version, route } of SETUPS.filter(({ version }) => /163|358/.test(version))) {
  const where = `${version}, ${route}`;

  for (const { count, full, script, agent } of STEPS) {
    const step = `${count} ${script} files at ${100 * full}% of the ${agent}'s window`;
    Deno.test(`${step} fit, and the notices lead through one (${where})`, async () => {
      using world = createWorld();
      await install(world, route, version);
      const paths = Array.from(
        { length: count },
        (_, at) => world.write(`${at}.txt`, linesOf(`f${at}`, script).join("\n")),
      );
      const calls = [...paths.map((path) => read(path)), read(world.write("small.txt", "Small."))];
      // With less room, the host would have to compact on the way.
      const pages = [];
      function then({ results }) {
        const cut = results.find(({ text }) => text.includes("[Truncated")) ?? results[0];
        pages.push(cut.text);
        return full > 0.1 ? [] : readOn(paths[/\tf(\d+) /.exec(pages[0])[1]], cut.text);
      }
      const { results } = await largeStep(world, { version, full, calls, agent, then });

      assert(results.some(({ text }) => text.startsWith("1\tSmall.")));
      for (const { text } of results) assertMatch(text, /Small|Read on with offset|\tf\d+ 850 /);
      if (full === 0.1) assertAllRead(pages, linesOf(/\t(f\d+) /.exec(pages[0])[1], script));
      assertRanCleanly(world, route);
    });
  }

  Deno.test(`three uneven results fit together at 77% (${where})`, async () => {
    using world = createWorld();
    await install(world, route, version);
    const calls = [387, 1_550, 1_367].map((rows) => mcpRows("whole", rows));
    const { results } = await largeStep(world, { version, full: 0.77, calls, args: ROWS_SERVER });
    assertEquals(results.map(({ text }) => text.includes("Full text: ")), [false, true, true]);
  });
}
