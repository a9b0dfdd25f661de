// The count against the real client's own, and what must not stop it.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { listProcesses } from "../../hooks/processes.ts";
import { keyOf } from "../../hooks/store/records.ts";
import { openClaude, runClaude, startClaude } from "../rig/claude.ts";
import { dispatch, fanOut } from "../rig/fan_out.ts";
import { installCopy, replaceWithScript, tree } from "../rig/install.ts";
import { startModel } from "../rig/model.ts";
import { faultsOf } from "../rig/payloads.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, ROUTES } from "./routes.ts";

const KINDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];
const SEARCH = { name: "WebSearch", input: { query: "prices" } };
const ALLOW_SEARCH = ["--allowedTools", "WebSearch"];
const usage = { input: 900, output: 1500, cacheRead: 40_000, cacheWrite: 6000 };
const env = { HOOKKIT_BUDGET: "100m" };

const bash = (command: string) => ({ name: "Bash", input: { command } });
const status = (world, ...args) => world.json(["budget", "status", "--json", ...args]);
const tokensOf = ({ modelUsage }) =>
  Object.values(modelUsage).flatMap((model) => KINDS.map((kind) => model[kind]))
    .reduce((a, b) => a + b);

/** The last total that the client wrote for its only session. */
function clientsTotal(world) {
  const folder = `${world.home}/.claude/projects`;
  const file = tree(folder).find((path) => /^[^/]+\/[^/]+\.jsonl$/.test(path));
  return JSON.parse(world.read(`${folder}/${file}`).match(/^.*"cost-state".*/gm).at(-1));
}

/** The process of the client that was started with this `--session-id`. */
function clientOf(session: string): string | undefined {
  return [...listProcesses()]
    .find(([, { command }]) => /^\S+\/claude /.test(command) && command.includes(session))?.[0];
}

/** The `serve` processes of this world's clients. */
function servesOf(world) {
  const clients = tree(`${world.state}/clients`);
  return [...listProcesses()].filter(([, { command, parent }]) =>
    command.includes(" serve --") && clients.includes(`${keyOf(parent)}.json`)
  );
}

for (const route of ROUTES) {
  Deno.test(`${route}: the count is the client's after an advisor, searches, a retry, a compaction, /btw and suggestions`, async () => {
    using world = createWorld();
    const replies = [
      { usage, cut: "in-block" },
      { usage, calls: Array(12).fill(SEARCH) },
      {
        usage,
        calls: dispatch("foreground", ["w1"]),
        iterations: [{ model: "claude-sonnet-5-5", usage: { input: 150_000, output: 2000 } }],
      },
    ];
    const asked = (part: string) => model.requests.some(({ news }) => news.includes(part));
    await using model = startModel(({ news, agent, kind }) => {
      if (news.includes("Perform a web search")) {
        return { usage: { input: 30_000 }, webSearches: 1 };
      }
      if (kind === "turn" && agent === "lead" && replies.length > 0) return replies.shift();
      if (kind === "compaction") return { usage };
      return { usage, text: `Answer ${/\w+-question/.exec(news) ?? "given"}.` };
    });
    await install(world, route);
    const session = crypto.randomUUID();
    await using screen = await openClaude(world, model, {
      args: [...ALLOW_SEARCH, "--session-id", session],
      env: { ...env, CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "1" },
    });
    await screen.type("Go.");
    await until(() => model.turns("w1").length > 0, screen.screen);
    await screen.waitFor("Answer given.");
    await screen.type("A second-question.");
    await screen.waitFor("Answer second-question.");
    await until(() => asked("SUGGESTION MODE"), screen.screen);
    await screen.type("/btw A side-question.");
    await screen.waitFor("Answer side-question.");
    await screen.press("Escape");
    await until(async () => !(await screen.screen()).includes("Answer side-question."));
    await screen.type("/compact");
    await screen.waitFor("Compacted");
    const running = await status(world);
    await screen.type("/exit");
    await until(() => clientOf(session) === undefined);

    const [theirs, ours] = [clientsTotal(world), await status(world)];
    assertEquals(model.requests.filter(({ usage }) => usage.input === 30_000).length, 12);
    assertEquals([ours.spent, ours.estimated], [tokensOf(theirs), 0]);
    // In process the dollars are right before the client has written its total.
    for (const { usd } of route === "in process" ? [running, ours] : [ours]) {
      assertEquals(usd.toFixed(4), theirs.totalCostUSD.toFixed(4));
    }
    assertRanCleanly(world, route);
  });

  Deno.test(`${route}: a fork is charged what the client adds to its source's total`, async () => {
    using world = createWorld({ env });
    await using model = startModel(({ news, results }) => {
      if (news.includes("Perform a web search")) {
        return { usage: { input: 30_000 }, webSearches: 1 };
      }
      return { usage, calls: results.length > 0 ? [] : [SEARCH] };
    });
    await install(world, route);
    async function go(...args: string[]) {
      const { events } = await runClaude(world, model, "Go.", { args: [...ALLOW_SEARCH, ...args] });
      return events.findLast(({ type }) => type === "result");
    }
    const source = await go();
    const fork = await go("--resume", source.session_id, "--fork-session");
    const { spent } = await status(world, "--session", fork.session_id);
    assertEquals(spent, tokensOf(fork) - tokensOf(source));
  });

  Deno.test(`${route}: one session resumed twice at once, each with a workflow, is exact and held`, async () => {
    using world = createWorld({ env: { HOOKKIT_BUDGET: "500k" } });
    const fans = [1, 2].map(() => fanOut({ via: "workflow", workers: 12, requests: 6 }));
    await using first = startModel(() => {});
    await using one = startModel(fans[0].script);
    await using two = startModel(fans[1].script);
    await install(world, route);
    const args = ["--resume", (await runClaude(world, first, "Hello.")).sessionId];
    await Promise.all([one, two].map((model) => runClaude(world, model, "Fan out.", { args })));
    const { spent } = await status(world);
    assertEquals(spent, [first, one, two].reduce((sum, model) => sum + model.totals().total, 0));
    assert(spent > 250_000 && spent <= (route === "in process" ? 500_000 : 600_000), `${spent}`);
    assertRanCleanly(world, route);
  });

  Deno.test(`${route}: after kill -9 of a client with 8 subagents, the next one starts its own`, async () => {
    using world = createWorld();
    const isKilled = Promise.withResolvers<void>();
    const [doomed, next] = [1, 2].map(() => fanOut({ workers: 8, requests: 2 }));
    await using one = startModel(async (request) => {
      if (request.agent !== "lead" && request.number === 2) await isKilled.promise;
      return doomed.script(request);
    });
    await using two = startModel(next.script);
    await install(world, route);
    await world.ok(["budget", "start", "20m", "--max-parallel", "8"]);
    const session = crypto.randomUUID();
    const run = runClaude(world, one, "Fan out.", { args: ["--session-id", session] }).catch(
      String,
    );
    // The model cannot shut down while an answer is held back.
    using _ = { [Symbol.dispose]: isKilled.resolve };
    await until(() => one.requests.filter(({ number }) => number === 2).length === 8);
    const serves = servesOf(world).map(([pid]) => pid);
    Deno.kill(Number(clientOf(session)), "SIGKILL");
    assertStringIncludes(await run, "Claude Code ended");
    isKilled.resolve();
    await runClaude(world, two, "Fan out.");
    assertEquals([
      next.reported().length,
      serves.filter((pid) => listProcesses().get(pid)?.command.includes(" serve --")),
    ], [8, []]);
    assertRanCleanly(world, route);
  });
}

Deno.test("the plugin goes on when the shell's folder is deleted, and serve is killed at every step", async () => {
  using world = createWorld({ env });
  let kills = 0;
  await using model = startModel(({ number }) => {
    for (const [pid] of number > 2 ? servesOf(world) : []) {
      Deno.kill(Number(pid), "SIGKILL");
      kills++;
    }
    const command = ["mkdir gone && cd gone", "rm -r ../gone"][number - 1] ?? "true";
    return { usage, calls: number < 8 ? [bash(command)] : [] };
  });
  await install(world, "in process");
  const { systemMessages } = await runClaude(world, model, "Go.");
  Deno.removeSync(`${world.home}/.claude/projects`, { recursive: true });
  assertEquals([(await status(world)).spent, systemMessages], [model.totals().total, []]);
  assert(kills >= 6, `${kills} kills`);
  assertRanCleanly(world, "in process");
});

Deno.test("a plugin that is reloaded while a subagent runs counts on, and still holds it", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "200k" } });
  const isReloaded = Promise.withResolvers<void>();
  await using model = startModel(async ({ agent, kind, number }) => {
    if (kind !== "turn") return;
    const usage = { input: 10_000 };
    if (agent === "lead") {
      return {
        usage,
        text: `Turn ${number}.`,
        calls: number > 1 ? [] : dispatch("background", ["w"]),
      };
    }
    if (number === 3) await isReloaded.promise;
    return { usage, calls: [bash("true")] };
  });
  await install(world, "in process");
  await using screen = await openClaude(world, model);
  try {
    await screen.type("Go.");
    await screen.waitFor("Turn 2.");
    await until(() => model.turns("w").length === 3);
    const module = `${world.home}/.claude/skills/hookkit/hooks/register.js`;
    world.write(module, `${world.read(module)}\n// Changed.\n`);
    const [[before]] = servesOf(world);
    await screen.type("/reload-plugins");
    await screen.waitFor("Reloaded");
    isReloaded.resolve();
    await screen.waitFor("Go on for another");
    assert(servesOf(world).some(([pid]) => pid !== before), "the plugin was not reloaded");
  } finally {
    isReloaded.resolve();
  }
  assertEquals((await status(world)).spent, model.totals().total);
  assert(model.totals().total <= 200_000, `spent ${model.totals().total}`);
  assertRanCleanly(world, "in process");
});

Deno.test("a fault in mid-session is shown with its cause, and the count catches up", async () => {
  using world = createWorld({ env });
  const program = await installCopy(world, "installed/hookkit");
  await using model = startModel(({ number }) => {
    if (number === 2) {
      Deno.renameSync(program, `${program}.kept`);
      replaceWithScript(program, "echo Wrong architecture >&2; exit 1");
      for (const [pid] of servesOf(world)) Deno.kill(Number(pid), "SIGKILL");
    }
    if (number === 4) Deno.renameSync(`${program}.kept`, program);
    if (number === 6) world.write(`${world.state}/budgets.json`, "{");
    return { usage, calls: number < 7 ? [bash("true")] : [] };
  });
  await using claude = await startClaude(world, model);
  const { systemMessages } = await claude.send("Go.");
  assertEquals(systemMessages.length, 2, systemMessages.join("\n"));
  assertMatch(systemMessages[0], /take over.*Wrong architecture/);
  assertMatch(systemMessages[1], /budgets.json is damaged/);
  assertMatch(faultsOf(world)[0].message, /could not reach hookkit/);
  await claude.end();
  Deno.removeSync(`${world.state}/budgets.json`);
  assertEquals((await status(world)).spent, model.totals().total);
});
