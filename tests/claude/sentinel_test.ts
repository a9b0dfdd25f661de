import { assertEquals, assertStringIncludes } from "@std/assert";
import { NEWEST, runClaude, startClaude } from "../rig/claude.ts";
import { dispatch } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install, SETUPS } from "./routes.ts";

const REMINDER = "Record what you learned.";
const RULES = {
  sentinels: {
    "write-back": {
      setOn: { command: ["implement"] },
      clearOn: { write: ["docs/knowledge/**"], shell: ["ls *"] },
      remind: REMINDER,
    },
  },
};

const bash = (command: string) => ({ calls: [{ name: "Bash", input: { command } }] });
const WORK = bash("true");
const WRITE_BACK = {
  calls: [{ name: "Write", input: { file_path: "docs/knowledge/login.md", content: "Notes" } }],
};
const STOP = {};

/** A subagent's reply that is too late to join the main agent's second request. */
async function afterSecondTurn(model, delayMs: number) {
  await until(() => model.turns().length > 1);
  return { delayMs };
}

for (const { version, route } of SETUPS) {
  /** The lead gives `replies` in order. `play` returns which of its requests bring a reminder. */
  const scenario = (name: string, replies, play, rules = RULES) => {
    Deno.test(`${version}, ${route}: ${name}`, async () => {
      using world = createWorld();
      await using model = startModel(({ kind, agent, number }) =>
        kind !== "turn" ? {} : agent === "lead" ? replies[number - 1] : afterSecondTurn(model, 1000)
      );
      world.write(".hookkit.jsonc", rules);
      world.write(".claude/commands/implement.md", "Implement $ARGUMENTS.");
      await install(world, route, version);
      const run = async (prompt: string, ...args: string[]) => {
        const outcome = await runClaude(world, model, prompt, { version, args });
        assertEquals(outcome.hookErrors, []);
        return outcome;
      };
      const expected = await play({ world, model, run });
      const reminded = model.turns().filter(({ news }) => news.includes(`): ${REMINDER}`));
      assertEquals(reminded.map(({ number }) => number), expected);
      assertEquals(model.turns().length, replies.length);
      assertRanCleanly(world, route);
    });
  };

  if (version === "2.1.161") {
    scenario("the reminder waits for the next prompt", [WORK, STOP, STOP], async ({ run }) => {
      await run("Next.", "--resume", (await run("/implement login")).sessionId);
      return [3];
    });
    continue;
  }

  scenario(
    "a skipped write-back is asked for once",
    [WORK, STOP, WRITE_BACK, STOP],
    async ({ world, run }) => {
      await run("/implement login");
      assertEquals(world.read("docs/knowledge/login.md"), "Notes");
      assertStringIncludes(await world.ok(["sentinel", "list"]), "No sentinel");
      return [3];
    },
  );

  if (version !== NEWEST) continue;

  scenario(
    "a write-back done unprompted hears nothing",
    [WORK, WRITE_BACK, STOP],
    async ({ run }) => {
      await run("/implement login");
      return [];
    },
  );

  scenario(
    "a failed call clears nothing, and a model that ignores the reminder is let go",
    [bash("ls /no/such/folder"), STOP, WORK, WORK, STOP],
    async ({ run }) => {
      await run("/implement login");
      return [3];
    },
  );

  scenario(
    "after a question the real ending is reminded too",
    [STOP, STOP, WORK, STOP, STOP],
    async ({ run }) => {
      await run("Use OAuth.", "--resume", (await run("/implement login")).sessionId);
      return [2, 5];
    },
  );

  for (const via of ["background", "workflow"] as const) {
    const replies = [{ calls: dispatch(via, ["slow"]) }, STOP, STOP, STOP];
    scenario(`no reminder until a ${via} worker is done`, replies, async ({ run }) => {
      await run("/implement login");
      return [4];
    });
  }

  for (
    const [via, ...names] of [["background", "a"], ["background", "a", "b"], ["workflow", "a"]]
  ) {
    const name = `${version}, ${route}: ${via} ${names} ending during the last request`;
    Deno.test(`${name} leaves the reminder for the end`, async () => {
      using world = createWorld();
      const replies = [{ calls: dispatch(via, names) }, { delayMs: 1500 }];
      await using model = startModel(({ kind, agent, number }) =>
        kind !== "turn" ? {} : agent === "lead" ? replies[number - 1] : afterSecondTurn(model, 0)
      );
      world.write(".hookkit.jsonc", RULES);
      world.write(".claude/commands/implement.md", "Implement $ARGUMENTS.");
      await install(world, route, version);
      await runClaude(world, model, "/implement login", { version });
      const reminded = model.turns().filter(({ news }) => news.includes(REMINDER));
      assertEquals(reminded.map(({ number }) => number), [model.turns().length]);
      assertStringIncludes(reminded[0].text, "<task-notification>");
      assertStringIncludes(reminded[0].news, "If that is done or does not apply, say so");
    });
  }

  const inSrc = {
    setOn: { write: ["src/**"] },
    clearOn: { shell: ["npm test*"] },
    remind: REMINDER,
  };
  scenario(
    "rules see a write from a subfolder, sed -i, and a command behind a wrapper",
    [
      ...[{ calls: [{ name: "Write", input: { file_path: "a.ts", content: "a" } }] }, STOP],
      ...[bash("CI=1 npm test"), STOP],
      ...[bash("sed -i s/a/b/ a.ts"), STOP, bash("timeout 60 npm test"), STOP],
      ...[bash("echo c > a.ts"), STOP, STOP],
    ],
    async ({ world, model }) => {
      world.provide("timeout");
      Deno.chmodSync(world.write(`${world.bin}/npm`, "#!/bin/sh\n"), 0o755);
      world.write("src/b.ts", "");
      await using claude = await startClaude(world, model, {
        version,
        cwd: `${world.project}/src`,
      });
      for (const prompt of ["One.", "Two."]) {
        await claude.send(prompt);
        assertStringIncludes(await world.ok(["sentinel", "list"]), "No sentinel");
      }
      await claude.send("Three.");
      return [3, 7, 11];
    },
    { sentinels: { tests: inSrc } },
  );

  scenario(
    "a sentinel survives compaction and resume, and another session hears nothing",
    [STOP, STOP, STOP, WORK, STOP, STOP],
    async ({ world, model, run }) => {
      await using claude = await startClaude(world, model, { version });
      await claude.send("One.");
      const { sessionId } = await claude.send("Two.");
      await world.ok(["sentinel", "set", "notes", "--remind", REMINDER, "--session", sessionId]);
      await claude.send("/compact");
      await claude.end();
      await run("In another session.");
      await run("Go on.", "--resume", sessionId);
      return [6];
    },
  );

  const set = bash(`hookkit sentinel set notes --remind '${REMINDER}'`);
  scenario(
    "the agent's shell sets and clears one with no config",
    [set, STOP, bash("hookkit sentinel clear notes"), STOP, WORK, STOP],
    async ({ run }) => {
      await run("More.", "--resume", (await run("Go.")).sessionId);
      return [3];
    },
    {},
  );
}
