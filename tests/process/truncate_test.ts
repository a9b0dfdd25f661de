import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { truncateText } from "../../mod.ts";
import { createWorld, RUNTIMES } from "../rig/world.ts";

// Long enough that characters fall across the command's reads.
const LOG = `${"építés 漢字 👩🏽‍🚀\r\n".repeat(40_000)}exit code 137`;

const FILTERED = [
  [[], {}],
  [["--max-chars", "5k", "--keep", "ends"], { maxChars: 5_000, keep: "ends" }],
  [["--max-chars=100k", "--keep=ends", "-"], { maxChars: 100_000, keep: "ends" }],
  [["--context-window", "32k"], { contextWindowTokens: 32_000 }],
  [["--max-chars", "1m"], { maxChars: 1_000_000 }],
];
for (const runtime of RUNTIMES) {
  Deno.test(`truncate streams to the same text as the library (${runtime})`, async () => {
    using world = createWorld({ runtime });
    for (const [args, options] of FILTERED) {
      const text = await world.ok(["truncate", ...args], { stdin: LOG });
      assert(text === truncateText(LOG, options).text, args.join(" "));
    }
    assertEquals(await world.ok(["truncate"]), "");
  });
}

Deno.test("truncate names the file, and counts from it after a second cut", async () => {
  using world = createWorld();
  const savedAt = world.write("my log.txt", `\ufeff${LOG}`);
  const script =
    `hookkit truncate 'my log.txt' --keep ends | hookkit truncate --max-chars 900 --keep ends`;
  const { stdout } = await world.run(["sh", "-c", script]);
  assertEquals(stdout, truncateText(LOG, { maxChars: 900, keep: "ends", savedAt }).text);
});

Deno.test("truncate says nothing when its reader leaves early", async () => {
  using world = createWorld();
  const outcome = await world.run(["sh", "-c", "seq 900000 | hookkit truncate | head -n 1"]);
  assertEquals(outcome, { code: 0, stdout: "1\n", stderr: "" });
});

const REFUSED = [
  [["--max-chars", "199"], 2, "--max-chars: Cannot truncate to 199"],
  [["--context-window", "100"], 2, "--context-window"],
  [["--keep", "tail"], 2, '"tail" is not one of head, ends'],
  [["gone.log"], 1, 'Cannot truncate "gone.log": there is no such file'],
  [["."], 1, 'Cannot truncate "."'],
];
for (const [args, code, message] of REFUSED) {
  Deno.test(`truncate ${args.join(" ")} exits ${code}`, async () => {
    using world = createWorld();
    const outcome = await world.hookkit(["truncate", ...args]);
    assertEquals([outcome.code, outcome.stdout], [code, ""]);
    assertStringIncludes(outcome.stderr, message);
  });
}
