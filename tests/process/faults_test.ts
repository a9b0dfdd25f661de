// Crowds, kills, broken disks and hostile input.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { claudeSession, faultsOf, row } from "../rig/payloads.ts";
import { crowdOfHooks, killsOfHook, killsOfRecover, killsOfServe } from "../rig/stress.ts";
import { CAN_MEASURE, createWorld, RUNTIMES } from "../rig/world.ts";

const HOOK = ["hook", "--host", "claude"];
const faults = (world) => faultsOf(world).map(({ message }) => message).join("\n");

function filesBelow(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(`${folder}/${name}`) : [`${folder}/${name}`]
  );
}

for (const runtime of RUNTIMES) {
  Deno.test(`${runtime}: 12 hooks at once count exactly, tell once and admit no more than allowed`, () =>
    crowdOfHooks(12, runtime));
}
Deno.test("10 kills of hook leave the total exact and the lock free", () => killsOfHook(10));
Deno.test("10 kills of serve lose no request and count none twice", () => killsOfServe(10));
Deno.test("5 kills of recover leave a session as it was, or recovered", () => killsOfRecover(5));

for (const damage of ["", "{", '{"format":2}', "\0\0\0"]) {
  Deno.test(`state files that hold ${JSON.stringify(damage)} are rebuilt from the transcripts`, async () => {
    using world = createWorld({ env: { HOOKKIT_BUDGET: "1m" } });
    const session = claudeSession(world);
    for (const suffix of ["runs/session-1.json", "totals.json", ".counted"]) {
      session.append(row(suffix, 100), "w");
      await session.step("w");
      world.write(filesBelow(world.state).find((path) => path.endsWith(suffix)), damage);
      await session.step();
    }
    assertEquals((await session.status()).spent, 300);
    assertStringIncludes(faults(world), "was damaged");
  });
}

Deno.test("a fault's record has the version, and a stack that names the code", async () => {
  using world = createWorld();
  await world.ok(HOOK, { stdin: { hook_event_name: "Stop" } });
  const [{ version, message, stack }] = faultsOf(world);
  assertEquals(`hookkit ${version}\n`, await world.ok(["--version"]));
  assertStringIncludes(message, "no session_id");
  assertMatch(stack, /^TypeError.*\n +at .*\bread\b/);
});

Deno.test("a damaged list of budgets is not taken for no budget", async () => {
  using world = createWorld();
  await world.ok(["budget", "start", "1m"]);
  world.write(`${world.state}/budgets.json`, "{");
  assertMatch(
    (await claudeSession(world).hook("PostToolBatch")).systemMessage,
    /damaged.*budget start/,
  );
  assertMatch((await world.hookkit(["budget", "status"])).stderr, /damaged/);
  await world.ok(["budget", "start", "2m"]);
  assertEquals((await world.json(["budget", "status", "--json"])).ceiling, 2_000_000);
});

Deno.test("state from a newer hookkit is left as it is", async () => {
  using world = createWorld();
  const file = world.write(`${world.state}/budgets.json`, { format: 3 });
  assertMatch((await world.hookkit(["budget", "start", "1m"])).stderr, /newer hookkit/);
  assertEquals(world.read(file), '{"format":3}');
});

const canMount =
  (await new Deno.Command("sh", { args: ["-c", "unshare -m true"] }).output()).success;

for (
  const [name, spoil, cause] of [
    ["full", `head -c 1M /dev/zero > "$0/fill" 2>/dev/null`, /No space left/],
    ["read-only", `mount -o remount,ro "$0"`, /Read-only file system/],
  ]
) {
  Deno.test(
    `a ${name} disk is told once, and fails budget start`,
    { ignore: !canMount },
    async () => {
      using world = createWorld({ env: { HOOKKIT_BUDGET: "1m" } });
      world.provide("unshare", "mount");
      const payload = world.write("payload.json", claudeSession(world).payload("PostToolBatch"));
      const hook = `hookkit hook --host claude < ${payload} || exit 9`;
      const script =
        `mount -t tmpfs -o size=64k none "$0"; hookkit budget start 5m >/dev/null; ${spoil}
      ${hook}; ${hook}; hookkit budget start 1m`;
      Deno.mkdirSync(world.state, { recursive: true });
      const { code, stdout, stderr } = await world.run([
        "unshare",
        "-m",
        "sh",
        "-c",
        script,
        world.state,
      ]);
      const [first, second] = stdout.trim().split("\n").map((line) => JSON.parse(line));
      assertMatch(first.systemMessage, cause);
      assertEquals([second, code], [{}, 1]);
      assertMatch(stderr.trim().split("\n").at(-2), cause);
    },
  );
}

Deno.test("a session whose folder is deleted stays under its budget", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  await world.ok(["budget", "start", "100k"]);
  await session.step();
  Deno.removeSync(world.project);
  session.append(row("a", 95_000));
  const reply = await session.hook("PostToolBatch", {}, { cwd: world.home });
  assertStringIncludes(reply.hookSpecificOutput.additionalContext, "95,000 of");
});

Deno.test("ids stay inside the state folder, which only its owner can read", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "1m" } });
  for (const id of ["../../x", "/etc/x", "__proto__", "constructor", "a\\..\\b", "é".repeat(40)]) {
    const session = claudeSession(world, id, { CLAUDE_PID: id });
    await world.ok(["budget", "start", "1m", "--session", id]);
    await world.ok(["sentinel", "set", id, "--remind", "Write.", "--session", id]);
    session.append(row("a", 5));
    await session.hook("SessionStart");
    await session.hook("SubagentStart", { agent_id: id, agent_type: id });
    assertEquals((await session.status()).spent, 5);
  }
  const written = [world.home, world.project].flatMap(filesBelow).filter((path) =>
    !path.includes("/.claude/")
  );
  for (const path of written) {
    assertMatch(path.slice(world.state.length), /^\/(\w+\/)?[\w.-]+$/);
    assertEquals(Deno.statSync(path).mode & 0o77, 0, path);
  }
});

Deno.test("old state is pruned, but not a live budget or sentinel", async () => {
  using world = createWorld();
  world.write(".hookkit.jsonc", {
    budget: { tokens: "1m" },
    sentinels: { notes: { setOn: { command: "go" }, remind: "Write.", expiresAfter: "365d" } },
  });
  const [idle, budgeted, owing] = ["idle-session", "budgeted", "owing-session"].map((id) =>
    claudeSession(world, id)
  );
  await world.ok(["budget", "start", "1m", "--session", budgeted.id]);
  await Promise.all([
    idle.step(),
    budgeted.step(),
    owing.hook("UserPromptExpansion", { command_name: "go" }),
  ]);
  for (const path of filesBelow(world.state)) Deno.utimeSync(path, 0, 0);
  await claudeSession(world, "new-session").hook("SessionStart");
  const kept = [...Deno.readDirSync(`${world.state}/runs`)].map(({ name }) => name.split(".")[0]);
  assertEquals([...new Set(kept)].sort(), ["budgeted", "new-session", "owing-session"]);
});

Deno.test("a host that has run for over 30 days still carries its spend across /clear", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "1m" } });
  const [before, after] = ["before", "after"].map((id) =>
    claudeSession(world, id, { CLAUDE_PID: "7" })
  );
  before.append(row("a", 500));
  await before.step();
  for (const path of filesBelow(`${world.state}/clients`)) Deno.utimeSync(path, 0, 0);
  await claudeSession(world, "another", { CLAUDE_PID: "8" }).hook("SessionStart");
  await after.hook("SessionStart", { source: "clear" });
  assertEquals((await after.status()).spent, 500);
});

for (
  const [name, stdin, cause] of [
    ["a payload over 256 MB", () => new Uint8Array(300 << 20).fill(32), /larger than 256 MB/],
    ["a payload nested 50 million deep", () => "[".repeat(50e6), /200 levels/],
  ]
) {
  Deno.test(`${name} is refused in bounded memory`, { ignore: !CAN_MEASURE }, async () => {
    using world = createWorld();
    const { stdout, peakMb } = await world.measure(HOOK, { stdin: stdin() });
    assertEquals([stdout, peakMb < 400], ["{}\n", true], `${peakMb} MB`);
    assertMatch(faults(world), cause);
  });
}

for (
  const [text, cause] of [[" ".repeat(50e6), /larger than 1 MB/], [
    "[".repeat(500_000),
    /200 levels/,
  ]]
) {
  Deno.test(
    `a config is refused in bounded memory: ${cause.source}`,
    { ignore: !CAN_MEASURE },
    async () => {
      using world = createWorld();
      world.write(".hookkit.jsonc", text);
      const { stdout, peakMb } = await world.measure(HOOK, {
        stdin: claudeSession(world).payload("Stop"),
      });
      assertMatch(stdout, cause);
      assert(peakMb < 100, `${peakMb} MB`);
    },
  );
}
