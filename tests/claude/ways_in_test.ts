// The less usual ways to set an agent going are under the budget too.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { openClaude, runClaude } from "../rig/claude.ts";
import { dispatch } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, ROUTES } from "./routes.ts";

const bash = (command: string) => ({ name: "Bash", input: { command } });
const message = (to: string) => ({
  name: "SendMessage",
  input: { to, summary: "More", message: "Once more." },
});

for (const route of ROUTES) {
  Deno.test(`${route}: messages restart finished subagents one at a time under maxParallel 1`, async () => {
    using world = createWorld();
    let [running, most] = [0, 0];
    await using model = startModel(({ kind, agent, number, text }) => {
      if (kind !== "turn") return;
      if (agent === "lead") {
        if (number < 3) return { calls: dispatch("foreground", [`w${number}`]) };
        const ids = [...text.matchAll(/agentId: (\w+)/g)].map(([, id]) => id);
        return { calls: number === 3 ? ids.map(message) : [] };
      }
      if (number === 3) running--;
      if (number !== 2) return { text: `Report ${number} of ${agent}.` };
      most = Math.max(most, ++running);
      const reply = { calls: [bash("sleep 1")] };
      // A command hook must have judged both messages before the slot is free again.
      return route === "in process"
        ? reply
        : until(() => model.turns().length > 3).then(() => reply);
    });
    await install(world, route);
    await world.ok(["budget", "start", "--max-parallel", "1", "20m"]);
    await runClaude(world, model, "Go.");
    // In process the second message waits for the slot. A command hook can only refuse it.
    const requests = ["w1", "w2"].map((name) => model.turns(name).length);
    assertEquals([most, requests], [1, route === "in process" ? [3, 3] : [3, 1]]);
    assertRanCleanly(world, route);
  });

  Deno.test(`${route}: a teammate that works on after the main agent's turn keeps its slot`, async () => {
    using world = createWorld();
    const teammate = (name: string) =>
      dispatch("default", [name]).map((call) => ({ ...call, input: { ...call.input, name } }));
    let mayEnd = false;
    await using model = startModel(({ kind, agent, number, news }) => {
      if (kind !== "turn") return;
      if (agent === "w1") return until(() => mayEnd);
      // The test ends during this request, when no hook is left writing to its world.
      if (agent === "w2") return { delayMs: 2000 };
      if (agent === "lead" && news.includes("Write to w1.")) return { calls: [message("w1")] };
      const name = agent === "lead" && /Start (w\d)\./.exec(news)?.[1];
      return name ? { calls: teammate(name) } : { text: `Reply ${number} of ${agent}.` };
    });
    await install(world, route);
    await world.ok(["budget", "start", "--max-parallel", "1", "20m"]);
    const env = { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1" };
    const args = ["--teammate-mode", "in-process"];
    await using screen = await openClaude(world, model, { env, args });
    await screen.type("Start w1.");
    await screen.waitFor("Reply 2 of lead.");
    await until(() => model.turns("w1").length > 0, screen.screen);
    await screen.type("Write to w1.");
    await screen.waitFor("Reply 4 of lead.");
    assertMatch(model.turns()[3].news, /Message sent/);
    await screen.type("Start w2.");
    await until(
      async () => model.turns().length > 5 || (await screen.screen()).includes("1 waiting"),
      screen.screen,
    );
    if (route === "command hooks") assertMatch(model.turns()[5].news, /at a time/);
    assertEquals(model.turns("w2").length, 0);

    mayEnd = true;
    if (route === "command hooks") {
      const isIdle = async () =>
        (await world.json(["budget", "status", "--json"])).agents.every(({ running }) => !running);
      await until(async () => model.turns("w1").length > 1 && await isIdle(), screen.screen);
      await screen.type("Start w2.");
    }
    await until(() => model.turns("w2").length > 0, screen.screen);
    assertRanCleanly(world, route);
  });
}

Deno.test("a budget started in a linked worktree counts `claude --worktree`", async () => {
  using world = createWorld();
  const cwd = `${world.root}/linked`;
  const git =
    `git init -q && git -c user.name=A -c user.email=a@example.com commit -q --allow-empty \
    -m First && git worktree add -q ${cwd}`;
  assertEquals((await world.run(["sh", "-c", git])).code, 0);
  await using model = startModel(({ number }) => ({ calls: number > 1 ? [] : [bash("pwd")] }));
  await install(world, "in process");
  await world.ok(["budget", "start", "500k"], { cwd });
  await runClaude(world, model, "Go.", { cwd, args: ["--worktree", "new"] });
  assertMatch(model.turns()[1].news, /\.claude\/worktrees\/new/);
  const { usage } = await world.json(["budget", "status", "--json"], { cwd });
  assertEquals(usage, model.totals());
});

for (const entry of ["sdk-ts", "claude-code-github-action"]) {
  Deno.test(`2.1.163: started as ${entry}, a main agent that ignores its note is stopped`, async () => {
    using world = createWorld();
    await using model = startModel(({ kind, number }) =>
      kind === "turn" ? { calls: number < 20 ? [bash("true")] : [], usage: { input: 20_000 } } : {}
    );
    await install(world, "command hooks", "2.1.163");
    const env = { HOOKKIT_BUDGET: "110k", CLAUDE_CODE_ENTRYPOINT: entry };
    await runClaude(world, model, "Go.", { version: "2.1.163", env });
    assertMatch(model.turns().at(-1).news, /This is your last reply/);
    assert(model.totals().total <= 110_000, `spent ${model.totals().total}`);
  });
}
