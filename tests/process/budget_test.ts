import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { claudeSession, row } from "../rig/payloads.ts";
import { createWorld } from "../rig/world.ts";

const status = (world, options?) => world.json(["budget", "status", "--json"], options);

for (
  const [args, named] of [
    [["start", "--buget", "5"], '"--buget"'],
    [["start", "-5"], '"-5"'],
    [["start", "1,5m"], "write 1.5m"],
    [["start"], "AMOUNT"],
    [["start", "5"], "unquoted $25"],
    [["start", "1m", "--for", "soon"], '"soon"'],
    [["start", "1m", "--max-agents"], "--max-agents"],
    [["set", "lots"], '"lots"'],
    [["status", "extra"], '"extra"'],
    [["begin"], '"begin"'],
  ]
) {
  Deno.test(`budget ${args.join(" ")} exits 2 and names the cause`, async () => {
    using world = createWorld();
    const { code, stderr } = await world.hookkit(["budget", ...args]);
    assertEquals(code, 2);
    assertStringIncludes(stderr, named);
  });
}

Deno.test("every command has help with an example", async () => {
  using world = createWorld();
  const commands = [...(await world.ok(["--help"])).matchAll(/^ {2}(\w+) {2,}/gm)];
  assert(commands.length > 10);
  for (const [, name] of commands) assertMatch(await world.ok([name, "--help"]), /Example/);
});

Deno.test("a folder's budget covers its subfolders and worktrees, from its start on", async () => {
  using world = createWorld();
  world.write("sub/file", "");
  world.write("../tree/.git", `gitdir: ${world.project}/.git/worktrees/tree\n`);
  world.write("../project-2/file", "");
  await world.ok(["budget", "start", "500k"]);
  for (const [folder, tokens] of [["project/sub", 1], ["tree/pkg", 20], ["project-2", 300]]) {
    const session = claudeSession(world, folder, { CLAUDE_PROJECT_DIR: `${world.root}/${folder}` });
    session.append(row("old", 4000, 0, { timestamp: "2020-01-01T00:00:00Z" }) + row("new", tokens));
    await session.hook("SessionEnd");
  }
  const { ceiling, spent } = await status(world, { cwd: `${world.project}/sub` });
  assertEquals([ceiling, spent], [500_000, 21]);
});

Deno.test("one session's spend winds another down, and Task and Agent are both refused", async () => {
  using world = createWorld();
  await world.ok(["budget", "start", "1000", "--name", "night\x1b[31m"]);
  const [one, two] = [claudeSession(world, "one"), claudeSession(world, "two")];
  one.append(row("a", 950));
  await one.step();
  assertMatch(await two.step(), /"night\ufffd\[31m" for .*project is running out/);
  for (const tool of ["Task", "Agent", "Workflow"]) {
    assertMatch(await two.dispatch(tool), /950 of 1,000/);
  }
  assertEquals(await two.step(), undefined);
});

Deno.test("every budget applies, and the tightest decides", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "200k" } });
  const session = claudeSession(world);
  await world.ok(["budget", "start", "20m"]);
  session.append(row("a", 5000));
  assertEquals(await session.step(), undefined);
  await world.ok(["budget", "start", "10k", "--session", session.id]);
  session.append(row("b", 9500));
  assertStringIncludes(await session.step(), "9,500 of 10,000");
  await world.ok(["budget", "set", "1m", "--session", session.id]);
  session.append(row("c", 190_000));
  assertStringIncludes(await session.dispatch(), "204,500 of 200,000");
});

Deno.test("a repository cannot loosen a budget, and a subfolder's config keeps the root's", async () => {
  using world = createWorld();
  const loose = { tokens: "300k", weights: { input: 0.1 }, enforce: "advise" };
  world.write(".hookkit.jsonc", { budget: loose });
  world.write("sub/.hookkit.jsonc", { truncate: { maxChars: 50_000 } });
  const session = claudeSession(world, "s", { CLAUDE_PROJECT_DIR: `${world.project}/sub` });
  await session.step();
  assertEquals((await session.status()).ceiling, 300_000);
  await world.ok(["budget", "start", "200k"]);
  session.append(row("a", 200_000));
  assertStringIncludes(await session.dispatch(), "200,000 of 200,000");
});

Deno.test("a budget started in a linked worktree covers the repository's other worktrees", async () => {
  using world = createWorld();
  world.write(".git/HEAD", "");
  for (const tree of ["../one", ".claude/worktrees/new"]) {
    world.write(`${tree}/.git`, `gitdir: ${world.project}/.git/worktrees/${tree.slice(-3)}\n`);
  }
  world.write(".git/worktrees/one/gitdir", `${world.root}/one/.git\n`);
  const cwd = `${world.root}/one`;
  await world.ok(["budget", "start", "500k"], { cwd });
  const CLAUDE_PROJECT_DIR = `${world.project}/.claude/worktrees/new`;
  const session = claudeSession(world, "s", { CLAUDE_PROJECT_DIR });
  session.append(row("a", 700));
  await session.step();
  assertEquals((await status(world, { cwd })).spent, 700);
});

for (const started of [true, false]) {
  Deno.test(`an ended ${started ? "started" : "configured"} budget is silent and keeps its total`, async () => {
    using world = createWorld();
    const session = claudeSession(world);
    if (started) await world.ok(["budget", "start", "1000"]);
    else world.write(".hookkit.jsonc", { budget: { tokens: 1000 } });
    await session.step();
    session.append(row("a", 100));
    assertStringIncludes(await world.ok(["budget", "set", "+1k"]), "100 of 2,000");
    await world.ok(["budget", "end"]);
    session.append(row("b", 5000));
    assertEquals([await session.hook("PostToolBatch"), await session.dispatch()], [{}, undefined]);
    assertEquals(
      await world.ok(["budget", "status", "--line"]),
      "100 of 2,000 tokens (5%), ok, ended\n",
    );
    assertEquals((await world.hookkit(["budget", "set", "5k"])).code, 1);
  });
}

Deno.test("a subagent that stops between `end` and `start` leaves its slot free", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  const start = () => world.ok(["budget", "start", "1m", "--max-parallel", "1"]);
  const subagent = { agent_id: "w", agent_type: "general-purpose" };
  await start();
  await session.hook("SubagentStart", subagent);
  assertStringIncludes(await session.dispatch(), "at a time");
  await world.ok(["budget", "end"]);
  await session.hook("SubagentStop", subagent);
  await start();
  assertEquals(await session.dispatch(), undefined);
});

Deno.test("a new configured ceiling takes the place of an ended one", async () => {
  using world = createWorld();
  await claudeSession(world, "s", { HOOKKIT_BUDGET: "1m" }).step();
  await world.ok(["budget", "end"]);
  const resumed = claudeSession(world, "s", { HOOKKIT_BUDGET: "1k" });
  resumed.append(row("a", 950));
  assertStringIncludes(await resumed.dispatch(), "950 of 1,000");
});

Deno.test("a mistyped session does not change the folder's budget", async () => {
  using world = createWorld();
  await world.ok(["budget", "start", "1m"]);
  assertMatch((await world.hookkit(["budget", "end", "--session", "typo"])).stderr, /"typo"/);
  assertEquals((await status(world)).live, true);
});

Deno.test("a budget ends by itself after --for", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  await world.ok(["budget", "start", "1k", "--for", "1ms"]);
  session.append(row("a", 5000));
  assertEquals([await session.step(), (await status(world)).live], [undefined, false]);
});

Deno.test("a configured budget follows /clear, and a deleted transcript does not lift it", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "1000", CLAUDE_PID: "7" } });
  const [before, after] = [claudeSession(world, "before"), claudeSession(world, "after")];
  await before.hook("SessionStart", { source: "startup" });
  before.append(row("a", 950));
  await before.step();
  Deno.removeSync(before.transcript);
  await after.hook("SessionStart", { source: "clear" });
  assertStringIncludes(await after.dispatch(), "950 of 1,000");
  assertStringIncludes(await after.step(), "is running out");
});

Deno.test("a recovered session goes on under the same budget, and its copied rows are free", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  await world.ok(["budget", "start", "1m"]);
  const content = [{ type: "tool_result", tool_use_id: "t", content: "line\n".repeat(200_000) }];
  const result = { type: "user", uuid: "u", sessionId: session.id, message: { content } };
  session.append(`${row("a", 100, 0, { sessionId: session.id })}${JSON.stringify(result)}\n`);
  await session.step();
  const { path, sessionId } = await world.json(["recover", session.transcript, "--json"]);
  Deno.writeTextFileSync(path, row("b", 20), { append: true });
  await session.hook("PostToolBatch", { session_id: sessionId, transcript_path: path });
  assertEquals((await status(world)).spent, 120);
});

Deno.test("status draws a bar and a table, and --check fails unless all is well", async () => {
  using world = createWorld();
  const check = async () => (await world.hookkit(["budget", "status", "--check"])).code;
  assertEquals([await check(), await world.ok(["budget", "status", "--line"])], [1, ""]);
  await world.ok(["budget", "start", "10k"]);
  assertEquals(await check(), 1);
  const session = claudeSession(world);
  session.append(row("a", 1000, 500), "w");
  await session.hook("SubagentStop", { agent_id: "w", agent_type: "\x1b]0;title\x07" });
  const shown = await world.ok(["budget", "status", "--check"]);
  assertMatch(shown, /█{3}░{17} 1,500 of 10,000 tokens \(15%\), ok/);
  assertMatch(shown, / w +finished +1,500 +\$0\.05$/m);
  assert(!shown.includes("\x1b"));
  session.append(row("b", 8000));
  assertEquals(await check(), 1);
});

Deno.test("weights change what counts against the ceiling, and not the usage", async () => {
  using world = createWorld();
  world.write(".hookkit.jsonc", { budget: { tokens: "1m", weights: { input: 0.1 } } });
  const session = claudeSession(world);
  session.append(row("a", 1000, 7));
  await session.step();
  const { spent, usage } = await session.status();
  assertEquals([spent, usage.total], [107, 1007]);
});

Deno.test("a broken config is told to the user once a session, and its valid keys apply", async () => {
  using world = createWorld();
  const file = world.write(
    ".hookkit.jsonc",
    '\ufeff// mine\r\n{ "budget": { "tokens": 100000, "maxAgent": 1, } }\r\n',
  );
  const session = claudeSession(world);
  const first = await session.hook("SessionStart");
  assertEquals(
    first.systemMessage,
    `hookkit: ${file}: unknown key "budget.maxAgent"; did you mean "maxAgents"?`,
  );
  assertEquals(await session.hook("UserPromptSubmit"), {});
  assertEquals((await session.status()).ceiling, 100_000);
});

Deno.test("any change to the configuration holds from the very next call", async () => {
  using world = createWorld();
  const session = claudeSession(world);
  session.append(row("a", 500));
  function configure(path: string, tokens: string) {
    Deno.utimeSync(world.write(path, { budget: { tokens } }), 1, 1);
  }
  const isRefused = async (env = {}) =>
    "hookSpecificOutput" in await session.hook("PreToolUse", { tool_name: "Agent" }, { env });

  configure("../.hookkit.jsonc", "0.1k");
  assertEquals([await isRefused(), await isRefused()], [true, true]);
  configure("../.hookkit.jsonc", "900m");
  assertEquals(await isRefused(), false, "an edit that keeps the size and the time");
  configure(".hookkit.jsonc", "0.1k");
  assertEquals(await isRefused(), true, "a nearer file");
  assertEquals(await isRefused({ HOOKKIT_BUDGET: "1m" }), false, "the run's own budget");
  Deno.removeSync(`${world.project}/.hookkit.jsonc`);
  assertEquals(await isRefused(), false, "a deleted file");
  configure(`${world.home}/.config/hookkit/config.jsonc`, 100);
  assertEquals(await isRefused(), true, "the user's file");
});

Deno.test("HOOKKIT_OFF=1 silences every hook", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "0.1k", HOOKKIT_OFF: "1" } });
  const session = claudeSession(world);
  session.append(row("a", 500));
  assertEquals([await session.step(), await session.dispatch()], [undefined, undefined]);
});
