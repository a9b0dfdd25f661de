// Masking on the real client: nothing in a request or under the home, and the user's files intact.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { NEWEST, openClaude, runClaude } from "../rig/claude.ts";
import { dispatch } from "../rig/fan_out.ts";
import { copyExecutable } from "../rig/install.ts";
import { mcpRows, ROWS_SERVER } from "../rig/mcp.ts";
import { until } from "../rig/terminal.ts";
import { workerPrompt } from "../rig/model.ts";
import { filesHolding, secretMaker } from "../rig/secrets.ts";
import { createWorld } from "../rig/world.ts";
import { bash, edit, leaks, placeholderOf, read, scripted, setUp, write } from "./masking.ts";
import { assertRanCleanly } from "./routes.ts";

const make = secretMaker(16);

for (const version of ["2.1.287", NEWEST]) {
  Deno.test(`${version}: no secret gets through any door`, async () => {
    using world = await setUp("in process", version);
    const doors = "prompt mention memory skill read shell failed long cut failedLong grep " +
      "subagent changed mcp mcpLong";
    const secrets = Object.fromEntries(doors.split(" ").map((door) => [door, make.github()]));
    for (const [door, secret] of Object.entries(secrets)) world.write(door, `${secret}\n`);
    world.write("CLAUDE.md", `Deploy with ${secrets.memory}`);
    world.write(".claude/skills/ship/SKILL.md", `---\ndescription: Ships\n---\n${secrets.skill}`);
    world.write(".env", `DB_PASSWORD=${secrets.bare = make.alnum(14)}\n`);
    const pem = make.pem();
    secrets.key = pem[12];
    world.write("id.pem", pem.join("\n"));
    world.write("notes", "Nothing yet.\n");
    const many = (door, count) => `yes "$(cat ${door})" | head -n ${count}`;
    const at = (name) => `${world.project}/${name}`;
    await using model = scripted({
      lead: [
        read(at("read")),
        bash("cat shell; cut -d= -f2 .env"),
        bash("cat failed; exit 1"),
        bash(many("long", 5000)),
        bash(many("cut", 500)),
        bash(`${many("failedLong", 5000)}; exit 1`),
        bash(`${many("grep", 1000)} > lines`),
        {
          name: "Grep",
          input: { pattern: "_", path: "lines", output_mode: "content", head_limit: 0 },
        },
        { name: "Read", input: { file_path: at("id.pem"), offset: 10, limit: 6 } },
        mcpRows("whole", 300, at("mcp")),
        mcpRows("plain", 3000, at("mcpLong")),
        { name: "Skill", input: { skill: "ship" } },
        read(at("notes")),
        bash("sleep 0.1; cat changed >> notes"),
        { name: "Agent", input: { description: "Look", prompt: workerPrompt("a") } },
      ],
      a: [bash("cat subagent")],
    });
    const prompt = `Use ${secrets.prompt} and @mention`;
    const run = await runClaude(world, model, prompt, {
      version,
      args: ["--tools=Bash,Read,Grep,Skill,Agent", ...ROWS_SERVER],
    });
    const found = leaks(world, model, secrets);
    if (version === NEWEST) assertEquals([found, run.systemMessages], [[], []]);
    else {
      assertEquals(found.filter((leak) => !/^(prompt|mention|failed\w*): \//.test(leak)), []);
      assertStringIncludes(run.systemMessages.join(), "prompts, @files and failed or denied tools");
    }
    assertEquals(model.turns().filter(({ news }) => news.includes("No such tool")), []);
    assertStringIncludes(model.turns("a")[1].news, "[secret:github:");
    assertRanCleanly(world, "in process");
  });
}

const TOKEN = make.github();
const PASSWORD = `${make.alnum(12)}$x;&"${make.alnum(9)}`;
const ENV = `TOKEN=${TOKEN}\nDB_PASSWORD='${PASSWORD}'\n`;

for (const version of ["2.1.287", NEWEST]) {
  Deno.test(`${version}: a .env keeps its values, also after a resume`, async () => {
    using world = await setUp("in process", version);
    const env = world.write(".env", ENV);
    world.write(".gitignore", "local/\n");
    await world.run([`${world.bin}/git`, "init"]);
    let [token, password] = ["", ""];
    const lead = [read(env), ({ text }) => {
      [token, password] = [placeholderOf("TOKEN", text), placeholderOf("DB_PASSWORD", text)];
      return edit(env, `TOKEN=${token}`, `PORT=1\nTOKEN=${token}`);
    }];
    await using model = scripted({ lead });
    const { sessionId } = await runClaude(world, model, "Edit it.", { version });
    assertEquals(world.read(env), `PORT=1\n${ENV}`);

    const content = `TOKEN=${token}\nDB_PASSWORD='${password}'\n`;
    lead.push(
      bash(`printf '%s\\n' ${password} "a ${password}" '${token}' | tee used`),
      read(env),
      write(env, content),
      write(`${world.project}/local/env`, content),
      write(`${world.project}/config.js`, content),
      write(env, "TOKEN=[secret:github:000000]"),
      bash(`touch ${token}`),
    );
    const args = ["--resume", sessionId, "--disallowedTools", "Bash(touch ghp_*)"];
    await runClaude(world, model, "Go on.", { version, args });
    assertEquals([world.read(env), world.read("local/env")], [ENV, ENV]);
    assertEquals(world.read("used"), `${PASSWORD}\na ${PASSWORD}\n${TOKEN}\n`);
    assertEquals(filesHolding(world.project, ["[secret:"]), []);
    const [tracked, unknown, denied] = model.turns().slice(-3).map(({ news }) => news);
    assertStringIncludes(tracked, "neither holds it nor is ignored by git");
    assertStringIncludes(unknown, "whose value is not known");
    assertStringIncludes(denied, "has been denied");
    // The older version stores the denied command.
    assertEquals(leaks(world, model, { PASSWORD, ...version === NEWEST && { TOKEN } }), []);
    assertRanCleanly(world, "in process");
  });
}

for (const version of ["2.1.163", NEWEST]) {
  Deno.test(`${version}: command hooks mask results, refuse placeholders and say so`, async () => {
    using world = await setUp("command hooks", version);
    const env = world.write(".env", ENV);
    await using model = scripted({
      lead: [
        read(env),
        ({ text }) => write(env, `TOKEN=${placeholderOf("TOKEN", text)}`),
        ({ text }) => bash(`echo ${placeholderOf("TOKEN", text)} > .env`),
      ],
    });
    const { systemMessages } = await runClaude(world, model, "Edit it.", { version });
    assertEquals([world.read(env), leaks(world, model, { TOKEN, PASSWORD })], [ENV, []]);
    assertStringIncludes(model.turns().at(-1).news, "cannot be turned back");
    assertEquals(systemMessages.length, 1);
    assertStringIncludes(systemMessages[0], "only in the results of tools that succeed");
  });
}

Deno.test("two clients' workflow agents rewrite their own files at once", async () => {
  using world = await setUp();
  const secrets = Object.fromEntries([..."abcdef"].map((name) => [name, make.alnum(20)]));
  const contentOf = (name, value) =>
    `${"# A comment.\n".repeat(99)}${name.toUpperCase()}_TOKEN=${value}\n`;
  const calls = Object.fromEntries(
    Object.entries(secrets).map(([name, value], at) => {
      const file = world.write(`${name}/settings`, contentOf(name, value));
      const rewrite = ({ text }) =>
        write(file, `${contentOf(name, placeholderOf("TOKEN", text))}PORT=1\n`);
      return [name, [
        ...Array(at).fill(bash(`seq 9000; cat ${file}`)),
        bash(`cat ${file}; exit 1`),
        read(file),
        rewrite,
      ]];
    }),
  );
  await using one = scripted({ ...calls, lead: dispatch("workflow", [..."ace"]) });
  await using other = scripted({ ...calls, lead: dispatch("workflow", [..."bdf"]) });
  await Promise.all([one, other].map((model) => runClaude(world, model, "Go.")));
  for (const [name, value] of Object.entries(secrets)) {
    assertEquals(world.read(`${name}/settings`), `${contentOf(name, value)}PORT=1\n`);
  }
  assertEquals([one, other].flatMap((model) => leaks(world, model, secrets)), []);
  assertRanCleanly(world, "in process");
});

Deno.test("a session that is resumed with masking off still gets its values back", async () => {
  using world = await setUp();
  const env = world.write(".env", ENV);
  const lead = [read(env)];
  await using model = scripted({ lead });
  const { sessionId } = await runClaude(world, model, "Read it.");
  const token = placeholderOf("TOKEN", model.turns()[1].text);
  world.write(".hookkit.jsonc", {});
  lead.push(bash(`echo TOKEN=${token} > .env`), bash("echo [secret:a:000000] > plain; cat .env"));
  await runClaude(world, model, "Go on.", { args: ["--resume", sessionId] });
  assertEquals(world.read("plain"), "[secret:a:000000]\n");
  assertStringIncludes(model.turns().at(-1).news, `TOKEN=${TOKEN}`);
});

Deno.test("what cannot be masked is withheld", async () => {
  using world = await setUp();
  world.write("token", TOKEN);
  const key = `${world.state}/secrets.key`;
  await using model = scripted({ lead: [bash(`rm ${key}; mkdir ${key}; cat token`)] });
  await runClaude(world, model, "Look.");
  assertStringIncludes(model.turns()[1].news, "Withheld");
  assertEquals(leaks(world, model, { TOKEN }), []);
});

Deno.test("with the executable gone, a result is withheld and a placeholder refused", async () => {
  using world = createWorld();
  const executable = copyExecutable(world, "installed/hookkit");
  await world.run([executable, "install"]);
  world.write(".hookkit.jsonc", { secrets: "mask" });
  world.write("token", TOKEN);
  await using model = scripted({
    lead: [
      bash(`rm -r ${executable} ${world.home}/.local/bin; cat token`),
      bash("echo [secret:github:000000] > token"),
    ],
  });
  await runClaude(world, model, "Look.", { version: "2.1.287" });
  assertStringIncludes(model.turns()[1].news, "Withheld");
  assertEquals([model.turns()[1].text.includes(TOKEN), world.read("token")], [false, TOKEN]);
});

Deno.test("on the screen, only the rewind copies keep a secret", async () => {
  using world = await setUp();
  const [prompt, queued, shell] = [make.github(), make.github(), make.github()];
  const env = world.write(".env", ENV);
  world.write("shell", shell);
  const lead = [read(env), edit(env, "TOKEN=", "PORT=1\nTOKEN="), bash("sleep 2")];
  await using model = scripted({ lead });
  {
    await using screen = await openClaude(world, model);
    await screen.type(`Use ${prompt}`);
    await until(() => lead.length === 0);
    await screen.type(`And ${queued}`);
    await screen.waitFor("Done.");
    await screen.type("!cat shell");
    await screen.type("Last.");
    await until(() => model.turns().at(-1).text.includes("Last."));
    const history = `${world.home}/.claude/history.jsonl`;
    await until(() => filesHolding(`${world.home}/.claude`, ["Last."]).includes(history));
  }
  const found = leaks(world, model, { prompt, queued, shell, TOKEN });
  assertEquals(found.filter((leak) => !leak.includes("/file-history/")), []);
});
