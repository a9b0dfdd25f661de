// A budget over the life of a session: compaction, resume, /clear, forks and changes mid-run.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { runClaude, startClaude } from "../rig/claude.ts";
import { dispatch } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, NEWEST_SETUPS } from "./routes.ts";

const bash = (command: string) => ({ name: "Bash", input: { command } });
const usage = { input: 1000 };

for (const { version, route } of NEWEST_SETUPS) {
  const scenario = (name: string, script, play) => {
    Deno.test(`${version}, ${route}: ${name}`, async () => {
      using world = createWorld();
      await using model = startModel(script);
      await install(world, route, version);
      const status = (...args) => world.json(["budget", "status", "--json", ...args]);
      const run = async (prompt: string, options = {}) => {
        const outcome = await runClaude(world, model, prompt, { version, ...options });
        assertEquals(outcome.hookErrors, []);
        return outcome;
      };
      await play({ world, model, run, status });
      assertRanCleanly(world, route);
    });
  };

  scenario(
    "a budget started in the agent's shell holds across compaction, /clear and --resume",
    ({ kind, number }) =>
      kind === "turn" && number === 1
        ? { calls: [bash("hookkit budget start 1m")], usage }
        : kind === "side"
        ? {}
        : { usage },
    async ({ world, model, run, status }) => {
      await using claude = await startClaude(world, model, { version });
      const first = await claude.send("Start.");
      await claude.send("Go on.");
      await claude.send("/compact");
      await claude.send("/clear");
      await claude.send("Anew.");
      const { sessionId, hookErrors } = await claude.end();
      assertEquals(hookErrors, []);
      assert(sessionId !== first.sessionId);
      await run("More.", { args: ["--resume", sessionId] });

      assertEquals(model.requests.filter(({ kind }) => kind === "compaction").length, 1);
      const { ceiling, spent, estimated } = await status("--session", sessionId);
      assertEquals(ceiling, 1_000_000);
      // The request that started the budget came before it.
      assertEquals([spent, estimated], [model.totals().total - 1000, 0]);
    },
  );

  scenario(
    "a fork does not pay for the rows that it copied",
    () => ({ usage }),
    async ({ run, status }) => {
      const env = { HOOKKIT_BUDGET: "1m" };
      const { sessionId } = await run("One.", { env });
      await run("Two.", { env, args: ["--resume", sessionId] });
      const fork = await run("Three.", { env, args: ["--resume", sessionId, "--fork-session"] });
      assertEquals((await status("--session", fork.sessionId)).spent, 1000);
      assertEquals((await status("--session", sessionId)).spent, 2000);
    },
  );

  scenario(
    "a lead's last reply under the SDK is not replaced by a reminder",
    ({ news }) =>
      news.includes("your last reply")
        ? { text: "The summary.", usage }
        : { calls: [bash("hookkit sentinel set notes --remind Write.")], usage },
    async ({ model, run }) => {
      const env = { HOOKKIT_BUDGET: "4k", CLAUDE_CODE_ENTRYPOINT: "sdk-ts" };
      const { result } = await run("Work.", { env });
      assertEquals([result, model.turns().at(-1).text.includes("Reminder (")], [
        "The summary.",
        false,
      ]);
    },
  );

  scenario(
    "an unattended lead that keeps working gets one last request",
    () => ({ calls: [bash("true")], usage }),
    async ({ model, run, status }) => {
      await run("Work for ever.", { env: { HOOKKIT_BUDGET: "10k" } });
      const told = model.turns().filter(({ text }) => text.includes("your last reply"));
      assertEquals(told.length, 1);
      const { spent, state } = await status();
      assert(8000 <= spent && spent <= 10_000 && state !== "ok", `${spent}, ${state}`);
    },
  );

  scenario(
    "a lead whose every reply is long stays under the ceiling",
    ({ kind }) =>
      kind === "turn" ? { calls: [bash("sleep 0.3")], usage: { input: 10, output: 20_000 } } : {},
    async ({ model, run }) => {
      await run("Work for ever.", { env: { HOOKKIT_BUDGET: "130k" } });
      const { total } = model.totals();
      assert(60_000 <= total && total <= 130_000, `spent ${total}`);
    },
  );

  scenario(
    "seven runs of 100k, new or resumed, stop at a ceiling of 300k",
    ({ kind }) => kind === "turn" ? { usage: { input: 100_000 } } : {},
    async ({ world, model, run }) => {
      await world.ok(["budget", "start", "300k"]);
      const { sessionId } = await run("Go.");
      for (let count = 2; count <= 7; count++) {
        await run("Go.", { args: count % 2 ? ["--resume", sessionId] : [] });
      }
      assertEquals(model.totals().total, 300_000);
    },
  );

  scenario(
    "an unreadable HOOKKIT_BUDGET is refused before the first request",
    () => ({ usage }),
    async ({ model, run }) => {
      const { events } = await run("Go.", { env: { HOOKKIT_BUDGET: "lots" } });
      assertEquals(model.turns(), []);
      assertMatch(JSON.stringify(events), /HOOKKIT_BUDGET.{1,40}lots/);
    },
  );

  scenario(
    "raising the ceiling reopens dispatch",
    ({ agent, number }) => {
      if (agent !== "lead") return { usage };
      const calls = [
        [bash("sleep 0.3")],
        dispatch("foreground", ["refused"]),
        [bash("hookkit budget set +1m")],
        dispatch("foreground", ["admitted"]),
      ][number - 1];
      return { calls, usage: number === 1 ? { input: 9100 } : { input: 10 } };
    },
    async ({ world, model, run }) => {
      // The main agent has to outlive the ceiling, to raise it.
      world.write(`${world.home}/.config/hookkit/config.jsonc`, { budget: { enforce: "workers" } });
      await run("Go.", { env: { HOOKKIT_BUDGET: "10k" } });
      assertMatch(model.turns()[2].results[0].text, /\[hookkit\].*Nothing was started/);
      assertStringIncludes(model.turns()[3].news, "has room again");
      assertEquals([model.turns("refused").length, model.turns("admitted").length], [0, 1]);
    },
  );

  scenario(
    "--max-agents counts the calls of one message",
    ({ agent, number }) =>
      agent === "lead" && number === 1
        ? { calls: dispatch("foreground", ["a", "b", "c", "d"]) }
        : {},
    async ({ world, model, run }) => {
      await world.ok(["budget", "start", "1m", "--max-agents", "2"]);
      await run("Go.");
      assertEquals(model.requests.filter(({ agent }) => agent !== "lead").length, 2);
      const refused = model.turns()[1].results.filter(({ text }) => text.includes("allows 2"));
      assertEquals(refused.length, 2);
    },
  );

  scenario(
    "a session with no transcript is metered, or the user is told",
    ({ number }) => ({ calls: number < 3 ? [bash("true")] : [], usage }),
    async ({ run, status }) => {
      const options = { env: { HOOKKIT_BUDGET: "1m" }, args: ["--no-session-persistence"] };
      const { systemMessages } = await run("Go.", options);
      if (route === "in process") assertEquals((await status()).spent, 3000);
      else assertEquals(systemMessages.map((text) => text.includes("no transcript")), [true]);
    },
  );
}
