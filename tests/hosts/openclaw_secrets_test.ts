import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { startModel } from "../rig/model.ts";
import { setUpOpenClaw } from "../rig/openclaw.ts";
import { filesHolding, secretMaker } from "../rig/secrets.ts";
import { createWorld } from "../rig/world.ts";

const exec = (command) => ({ name: "exec", input: { command } });
const write = (path, content) => ({ name: "write", input: { path, content } });

Deno.test("OpenClaw masks results and what it stores, and a .env keeps its values", async () => {
  using world = createWorld();
  const make = secretMaker(3);
  const [password, prompt] = [make.alnum(20), make.github()];
  world.write(".env", `DB_PASSWORD=${password}\n`);
  world.write(".hookkit.jsonc", { secrets: "mask" });
  const shown = (text) => [...text.matchAll(/DB_PASSWORD=([^\s"\\]+)/g)].at(-1)[1];
  let placeholder = "";
  const calls = [
    () => exec("cat .env"),
    ({ news }) => write(".env", `PORT=1\nDB_PASSWORD=${placeholder = shown(news)}\n`),
    () => exec(`echo ${placeholder} | tee used; exit 1`),
    () => write("config.js", placeholder),
    // OpenClaw shortens the value by itself in a read, and a placeholder in a URL.
    () => ({ name: "read", input: { path: ".env" } }),
    ({ news }) => write(".env", `DB_PASSWORD=${shown(news)}\n`),
  ];
  await using model = startModel((request) => {
    const call = request.kind === "turn" && calls.shift()?.(request);
    return call ? { calls: [call] } : {};
  });
  const openclaw = await setUpOpenClaw(world, model);
  await world.ok(["install", "--host", "openclaw"]);
  const env = { OPENCLAW_TRAJECTORY: "0" };
  const first = await openclaw.local("s", `Use ${prompt}`, { env });
  calls.push(
    ({ text }) =>
      write(
        ".env",
        `PORT=2\n${/DB_PASSWORD=\[\S+?\]/.exec(text)[0]}\nURL=postgres://a:${placeholder}@b\n`,
      ),
    () => exec("cat .env"),
    ({ news }) => write(".env", /URL=\S+/.exec(news)[0]),
  );
  const second = await openclaw.local("s", "Go on.", { env });

  assertEquals(
    world.read(".env"),
    `PORT=2\nDB_PASSWORD=${password}\nURL=postgres://a:${password}@b\n`,
  );
  assertEquals(world.read("used"), `${password}\n`);
  const news = model.turns().map(({ news }) => news);
  assertStringIncludes(news[4], "neither holds it nor is ignored");
  for (const at of [6, 10]) assertStringIncludes(news[at], "what is left of a hidden secret");
  assert(!JSON.stringify(model.requests).includes(password));
  assertEquals(filesHolding(world.home, [password, prompt]), []);
  const isTold = ({ stderr }) => stderr.includes("still reaches the model");
  assertEquals([first, second].map(isTold), [true, false]);
});
