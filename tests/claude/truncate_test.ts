// Truncation on the real client, judged by what the model receives.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { runClaude } from "../rig/claude.ts";
import { mcpRows, ROWS_SERVER } from "../rig/mcp.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, SETUPS } from "./routes.ts";

const NOTICE = /\n\[Truncated at line (\d+): ([\d,]+) of ([\d,]+) characters omitted\. (.*)\]/;

const bash = (command) => ({ name: "Bash", input: { command } });
const read = (file_path, range = {}) => ({ name: "Read", input: { file_path, ...range } });
const numbered = (count, width) =>
  Array.from({ length: count }, (_, at) => `line ${at + 1} `.padEnd(width, "."));

async function guard(world, { route, version }, maxChars) {
  await install(world, route, version);
  if (maxChars) world.write(".hookkit.jsonc", { truncate: { maxChars } });
}

/** Makes the calls that `nextCall` gives for the results so far, and returns all the results. */
async function resultsOf(world, { version }, nextCall) {
  const received = [];
  await using model = startModel(({ kind, results }) => {
    if (kind !== "turn") return;
    for (const { text, isError } of results) {
      assert(!isError, text);
      received.push(text);
    }
    return { calls: [nextCall(received) ?? []].flat() };
  });
  const args = [...ROWS_SERVER, "--allowedTools=Grep"];
  const run = await runClaude(world, model, "Go.", { version, args });
  assertEquals([run.result, run.hookErrors], ["Done.", []]);
  return received;
}

for (const setup of SETUPS.filter(({ version }) => /163|358/.test(version))) {
  const where = `${setup.version}, ${setup.route}`;

  Deno.test(`a huge MCP result is cut on a line, and the rest can be read (${where})`, async () => {
    using world = createWorld();
    await guard(world, setup);
    const [cut, rest] = await resultsOf(world, setup, ([cut, rest]) => {
      if (cut === undefined) return mcpRows("whole", 4_750);
      const [, line, , , advice] = NOTICE.exec(cut);
      if (!rest) return read(advice.replace("Full text: ", ""), { offset: Number(line), limit: 1 });
    });
    const { 1: line, 2: omitted, 3: total, index } = NOTICE.exec(cut);
    assert(cut.length <= 2_000 && cut.length > 1_500);
    assertEquals(index, 100 * (line - 1));
    assertEquals([omitted, total], [(475_000 - index).toLocaleString("en"), "475,000"]);
    assertMatch(rest, new RegExp(`^${line}\trow ${line} `));
  });

  Deno.test(`Bash keeps its first and last lines (${where})`, async () => {
    using world = createWorld();
    await guard(world, setup, 5_000);
    const [cut] = await resultsOf(
      world,
      setup,
      ([cut]) => cut ? [] : bash("seq 5000"),
    );
    assert(cut.length <= 5_000 && cut.length > 4_500);
    assertMatch(cut, /^1\n2\n.*\[Truncated .*\n4999\n5000$/s);
    assertRanCleanly(world, setup.route);
  });

  const FILES = {
    "short lines": numbered(1_500, 1),
    "more lines than the host reads at once": numbered(260, 400),
    "9,000 lines, the later ones short": [...numbered(2_000, 60), ...Array(7_000).fill("}")],
  };
  for (const [which, lines] of Object.entries(FILES)) {
    Deno.test(`the notices lead through a file of ${which} (${where})`, async () => {
      using world = createWorld();
      const maxChars = lines.length > 5_000 ? 30_000 : 5_000;
      await guard(world, setup, maxChars);
      const path = world.write("file.txt", lines.join("\n"));
      const received = await resultsOf(world, setup, (pages) => {
        if (pages.length === 0) return read(path);
        const [, offset, limit] = /Read on with offset=(\d+) limit=(\d+)/.exec(pages.at(-1)) ?? [];
        if (offset) return read(path, { offset: Number(offset), limit: Number(limit) });
      });
      assert(received.every((page) => page.length <= maxChars));
      const seen = received.join("\n").split("\n").filter((line) =>
        line && !line.includes("[Truncated")
      );
      assertEquals(received[0].includes("Ignore any other offset"), lines[0].length > 50);
      assertEquals(seen, lines.map((line, at) => `${at + 1}\t${line}`));
    });
  }

  Deno.test(`the model never gets more than without hookkit (${where})`, async () => {
    using world = createWorld();
    const path = world.write("file.txt", numbered(400, 100).join("\n"));
    const grep = (head_limit) => ({
      name: "Grep",
      input: { pattern: "line", path, output_mode: "content", head_limit },
    });
    const small = [bash("seq 1000"), read(path, { limit: 40 }), grep(40), mcpRows("plain", 50)];
    const cut = [grep(150), mcpRows("plain", 400), mcpRows("whole", 600)];
    const previewed = [
      bash("seq 50000"),
      grep(400),
      mcpRows("plain", 600),
      mcpRows("whole", 6_000),
    ];
    const calls = [...small, ...cut, ...previewed];
    const run = () => resultsOf(world, setup, ({ length }) => calls[length]);
    const without = await run();
    await guard(world, setup, 5_000);
    const guarded = await run();
    assertEquals(guarded.slice(0, small.length), without.slice(0, small.length));
    // The host adds a line of its own to Grep's result.
    guarded.forEach(({ length }, at) =>
      assert(length <= Math.min(without[at].length, 5_050), `${at}`)
    );
  });
}

// The first lets the model see more. The second does so only for hooks.
for (
  const settings of [{ bashOutputMaxChars: 120_000 }, { env: { BASH_MAX_OUTPUT_LENGTH: "120000" } }]
) {
  Deno.test(`Bash is cut, and never grows, under ${JSON.stringify(settings)}`, async () => {
    using world = createWorld();
    world.write(`${world.home}/.claude/settings.json`, settings);
    const setup = SETUPS.at(-1);
    const run = () => resultsOf(world, setup, ([cut]) => cut ? [] : bash("seq 20000"));
    const [without] = await run();
    await guard(world, setup, 5_000);
    const [cut] = await run();
    assert(cut.length <= Math.min(without.length, 5_000) && cut.endsWith("\n20000"));
  });
}
