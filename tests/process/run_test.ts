// `hookkit run` as a wrapper around any command.
import { assertEquals, assertMatch } from "@std/assert";
import { openTerminal } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";

const under = (script: string) => ["run", "--budget", "5usd", "--", "sh", "-c", script];

Deno.test("run: it passes on stdin, stdout and the exit code, and adds one line to stderr", async () => {
  using world = createWorld();
  const { code, stdout, stderr } = await world.hookkit(under("cat; echo own >&2; exit 7"), {
    stdin: "in",
  });
  assertEquals([code, stdout], [7, "in"]);
  assertMatch(stderr, /^own\nhookkit: Nothing was metered.*\n$/);
});

Deno.test("run: the command's own flags stay its own", async () => {
  using world = createWorld();
  const stdout = await world.ok([
    ...under('echo "$@"'),
    "sh",
    "--help",
    "-h",
    "--version",
    "--",
    "$x",
  ]);
  assertEquals(stdout, "--help -h --version -- $x\n");
});

for (const [signal, code] of [["SIGTERM", 143], ["SIGINT", 130], ["SIGHUP", 129]] as const) {
  Deno.test(`run: ${signal} reaches the command, and the summary is still printed`, async () => {
    using world = createWorld();
    const child = world.spawnHookkit(under("echo ready; exec sleep 20"));
    const output = child.stdout.getReader();
    await output.read();
    child.kill(signal);
    assertMatch(await child.stderr.text(), /^hookkit: Nothing was metered/);
    assertEquals((await child.status).code, code);
    await Promise.all([output.cancel(), child.stdin.close()]);
  });
}

Deno.test("run: Ctrl-C on a terminal reaches the command once", async () => {
  using world = createWorld();
  const script = "trap 'echo caught' INT; echo ready; for i in 1 2 3 4 5; do sleep 0.2; done";
  world.write("count.sh", script);
  const line = "trap : INT; hookkit run --budget 5usd -- sh count.sh; sleep 20";
  await using terminal = await openTerminal(world, ["bash", "-c", line]);
  await terminal.waitFor("ready");
  await terminal.press("C-c");
  assertEquals((await terminal.waitFor("hookkit:")).match(/caught/g), ["caught"]);
});

Deno.test("a bad amount is refused with its cause, and nothing is run", async () => {
  using world = createWorld();
  const cases = {
    "lots": /"lots" is not an amount/,
    "$25": /"5" has no unit.*unquoted \$25/,
    "$2.50": /has no unit.*unquoted/,
    "$5": /drops an unquoted \$5/,
    "0usd": /not dollars above 0/,
    "130%": /not a percent/,
    "20eur": /20usd/,
  };
  for (const [amount, cause] of Object.entries(cases)) {
    for (const line of [`run --budget ${amount} -- echo ran`, `budget start ${amount}`]) {
      const { code, stdout, stderr } = await world.run(["sh", "-c", `hookkit ${line}`]);
      assertEquals([code, stdout], [2, ""]);
      assertMatch(stderr, cause);
    }
  }
});
