// Masking on the real client: nothing in a request or under the home, and the user's files intact.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { NEWEST, runClaude } from "../rig/claude.ts";
import { startModel, workerPrompt } from "../rig/model.ts";
import { filesHolding, secretMaker } from "../rig/secrets.ts";
import { createWorld } from "../rig/world.ts";
import { assertRanCleanly, install } from "./routes.ts";

const make = secretMaker(16);
const bash = (command) => ({ name: "Bash", input: { command } });
const read = (file_path) => ({ name: "Read", input: { file_path } });
const write = (file_path, content) => ({ name: "Write", input: { file_path, content } });
const edit = (file_path, old_string, new_string) => ({
  name: "Edit",
  input: { file_path, old_string, new_string },
});
const placeholderOf = (name, text) => text.match(`${name}='?(\\[secret:[^\\]]+\\])`)[1];

async function setUp(route = "in process", version = NEWEST) {
  const world = createWorld();
  await install(world, route, version);
  world.write(".hookkit.jsonc", { secrets: "mask", truncate: { maxChars: 12_000 } });
  return world;
}

/** A model that makes each agent's calls in turn. A function makes its call from the request. */
function scripted(calls) {
  return startModel((request) => {
    const call = request.kind === "turn" && calls[request.agent]?.shift();
    return call ? { calls: [typeof call === "function" ? call(request) : call] } : {};
  });
}

/** Where each of the secrets, or its start or end, has turned up. */
function leaks(world, model, secrets) {
  const requests = JSON.stringify(model.requests.map(({ body }) => body));
  return Object.entries(secrets).flatMap(([door, secret]) => {
    const parts = [secret.slice(4, 12), secret.slice(-8)];
    const sent = parts.some((part) => requests.includes(part)) ? ["a request"] : [];
    return [...sent, ...filesHolding(world.home, parts)].map((place) => `${door}: ${place}`);
  });
}

for (const version of ["2.1.287", NEWEST]) {
  Deno.test(`${version}: no secret gets through any door`, async () => {
    using world = await setUp("in process", version);
    const doors = "prompt mention memory skill read shell failed long cut failedLong grep " +
      "subagent changed background";
    const secrets = Object.fromEntries(doors.split(" ").map((door) => [door, make.github()]));
    for (const [door, secret] of Object.entries(secrets)) world.write(door, `${secret}\n`);
    world.write("CLAUDE.md", `Deploy with ${secrets.memory}`);
    world.write(".claude/skills/ship/SKILL.md", `---\ndescription: Ships\n---\n${secrets.skill}`);
    world.write(".env", `DB_PASSWORD=${secrets.bare = make.alnum(14)}\n`);
    const pem = make.pem();
    secrets.key = pem[12];
    world.write("id.pem", `${pem.toSpliced(14, 0, "").join("\n")}\n`.replace("\n\n", "\n"));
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
      args: ["--tools=Bash,Read,Grep,Skill,Agent"],
    });
    if (Deno.env.get("SHOW")) {
      for (const r of model.turns()) {
        console.log(
          r.results.map((x) =>
            x.text.slice(0, 300) + (x.text.match(/.{0,60}\s*\.\.\. \[.*\s*.{0,60}/) ?? "")
          ),
        );
      }
    }
    assertEquals(leaks(world, model, secrets), []);
    assertEquals(run.systemMessages, []);
    assertStringIncludes(model.turns("a")[1].news, "[secret:github:");
    assertRanCleanly(world, "in process");
  });
}

const SETUPS = [
  ["in process", NEWEST],
  ["in process", "2.1.287"],
  ["command hooks", "2.1.163"],
  ["command hooks", NEWEST],
];

for (const [route, version] of SETUPS) {
  Deno.test(`${version}, ${route}: a .env keeps its values, also after a resume`, async () => {
    using world = await setUp(route, version);
    const secrets = { token: make.github(), password: `${make.alnum(12)}$x;&"${make.alnum(9)}` };
    const env = world.write(".env", `TOKEN=${secrets.token}\nDB_PASSWORD='${secrets.password}'\n`);
    world.write(".gitignore", "local/\n");
    await world.run([`${world.bin}/git`, "init"]);
    let [token, password] = ["", ""];
    const lead = [read(env), ({ text }) => {
      [token, password] = [placeholderOf("TOKEN", text), placeholderOf("DB_PASSWORD", text)];
      return edit(env, `TOKEN=${token}`, `PORT=1\nTOKEN=${token}`);
    }];
    await using model = scripted({ lead });
    const first = await runClaude(world, model, "Edit it.", { version });
    if (route === "in process") {
      assertStringIncludes(world.read(env), `PORT=1\nTOKEN=${secrets.token}`);
    }

    const content = `DB_PASSWORD='${password}'\nTOKEN=${token}\nPORT=2\n`;
    lead.push(
      bash(`printf '%s\\n' ${password} "a ${password}" '${token}' | tee used`),
      read(env),
      write(env, content),
      write(`${world.project}/local/env`, content),
      write(`${world.project}/config.js`, content),
      write(env, "TOKEN=[secret:github:000000]"),
      bash(`touch ${token}`),
    );
    const args = ["--resume", first.sessionId, "--disallowedTools", "Bash(touch ghp_*)"];
    const second = await runClaude(world, model, "Go on.", { version, args });
    const real = `DB_PASSWORD='${secrets.password}'\nTOKEN=${secrets.token}\nPORT=2\n`;
    if (Deno.env.get("SHOW")) {
      console.log(
        second.systemMessages,
        model.turns().map((r) => r.results),
      );
    }
    assertEquals([world.read(env), world.read("local/env")], [real, real]);
    assertEquals(
      world.read("used"),
      `${secrets.password}\na ${secrets.password}\n${secrets.token}\n`,
    );
    assertEquals(filesHolding(world.project, ["[secret:"]), []);
    const [tracked, unknown, denied] = model.turns().slice(-3).map(({ results }) =>
      results[0].text
    );
    assertStringIncludes(tracked, "neither holds it nor is ignored by git");
    assertStringIncludes(unknown, "whose value is not known");
    assert(/denied/.test(denied), denied);
    assertEquals(leaks(world, model, secrets), []);
    assertRanCleanly(world, route);
  });
}
