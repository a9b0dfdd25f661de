// Masking on the real client: searches, notebooks, background commands and values with symbols.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { runClaude, startClaude } from "../rig/claude.ts";
import { filesHolding, secretMaker } from "../rig/secrets.ts";
import { bash, edit, leaks, placeholderOf, read, scripted, setUp, write } from "./masking.ts";
import { assertRanCleanly } from "./routes.ts";

const make = secretMaker(17);

Deno.test("no secret gets through a search, a repeat, a background job or compaction", async () => {
  using world = await setUp();
  const pem = make.pem();
  const secrets = { key: pem[5], nested: make.alnum(18), job: make.github(), hint: make.github() };
  world.write("keys/id.pem", pem.join("\n"));
  world.write("api/.env", `DB_PASSWORD=${secrets.nested}\n`);
  world.write("job", secrets.job);
  const grep = (path) => ({
    name: "Grep",
    input: { pattern: "^\\S{64}$", path, output_mode: "content" },
  });
  const other = make.pem();
  secrets.otherKey = other[5];
  world.write("other.pem", other.join("\n"));
  await using model = scripted({
    lead: [
      grep("keys"),
      grep("other.pem"),
      bash("cat api/.env"),
      bash("cut -d= -f2 api/.env"),
      { name: "Bash", input: { command: "cat job", run_in_background: true } },
      bash("sleep 1"),
    ],
  });
  {
    await using claude = await startClaude(world, model, { args: ["--tools=Bash,Grep"] });
    for (const text of ["Go.", `/compact Keep ${secrets.hint}`, "Go on."]) await claude.send(text);
  }
  for (const { news } of model.turns().slice(1, 5)) assertStringIncludes(news, "[secret:value:");
  assertStringIncludes(
    model.requests.find(({ kind }) => kind === "compaction").news,
    "Keep [secret",
  );
  assertEquals(leaks(world, model, secrets), []);
  assertRanCleanly(world, "in process");
});

Deno.test("a value with symbols arrives whole or not at all, also after serve is killed", async () => {
  using world = await setUp();
  const [password, inCell] = [0, 1].map(() => `${make.alnum(12)}"$x&${make.alnum(9)}`);
  const token = make.github();
  const content = `DB_PASSWORD=${password}\nTOKEN=${token}\n`;
  const env = world.write(".env", content);
  const cell = {
    id: "a",
    cell_type: "code",
    metadata: {},
    outputs: [],
    source: [`db_pwd='${inCell}'`],
  };
  const notebook_path = world.write("a.ipynb", {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {},
    cells: [cell],
  });
  world.write(".gitignore", "local/\n");
  world.write("local/old", "A=old\n");
  await world.run([`${world.bin}/git`, "init"]);
  const local = `${world.project}/local`;
  const withValue = (name, call) => ({ text }) => call(placeholderOf(name, text));
  const refused = [
    withValue("DB_PASSWORD", (it) => write(`${local}/a.json`, `{"password": "${it}"}`)),
    withValue("DB_PASSWORD", (it) => bash(`sed -i 's/old/${it}/' local/old`)),
    withValue("TOKEN", (it) => bash(`sed -i 's/old/${it.replace(/[[\]]/g, "\\$&")}/' local/old`)),
  ];
  await using model = scripted({
    lead: [
      read(env),
      read(notebook_path),
      bash(`kill -9 $(ps -o pid=,args= --ppid $PPID | awk '/hookki[t] serve/ {print $1}')`),
      withValue("DB_PASSWORD", (it) => edit(env, `DB_PASSWORD=${it}`, `A=1\nDB_PASSWORD=${it}`)),
      withValue("DB_PASSWORD", (it) => write(`${local}/.env`, `DB_PASSWORD=${it}\n`)),
      withValue("db_pwd", (it) => ({
        name: "NotebookEdit",
        input: { notebook_path, cell_id: "a", new_source: `a=1\ndb_pwd='${it}'` },
      })),
      withValue("TOKEN", (it) => ({
        name: "Monitor",
        input: { description: "Watch", timeout_ms: 9000, command: `echo ${it} > local/watched` },
      })),
      ...refused,
    ],
  });
  await runClaude(world, model, "Go.", {
    args: ["--tools=Bash,Read,Write,Edit,NotebookEdit,Monitor"],
  });
  const results = model.turns().flatMap(({ results }) => results);
  assertEquals(results.slice(0, -refused.length).filter(({ isError }) => isError), []);
  for (const { text } of results.slice(-refused.length)) {
    assertStringIncludes(text, "Nothing was done");
  }
  assertEquals(
    [".env", "local/.env", "local/old", "local/watched"].map(world.read),
    [`A=1\n${content}`, `DB_PASSWORD=${password}\n`, "A=old\n", `${token}\n`],
  );
  assertEquals(JSON.parse(world.read(notebook_path)).cells[0].source, `a=1\ndb_pwd='${inCell}'`);
  assertEquals(filesHolding(world.project, ["secret:"]), []);
  assertEquals(leaks(world, model, { password, inCell, token }), []);
});

Deno.test("the user hears of a secret in a subagent's definition", async () => {
  using world = await setUp();
  const define = (folder, name, text) =>
    world.write(
      `${folder}/.claude/agents/${name}.md`,
      `---\nname: ${name}\ndescription: A\n---\n${text}`,
    );
  const exposed = [world.project, world.home].map((at) => define(at, "ship", make.github()));
  define(world.project, "clean", "Look.");
  await using model = scripted({});
  const { systemMessages } = await runClaude(world, model, "Go.");
  assertEquals(systemMessages.length, 1);
  assertStringIncludes(systemMessages[0], `out of "${exposed.join('" and "')}".`);
});
