import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { startModel } from "../rig/model.ts";
import { setUpOpenClaw } from "../rig/openclaw.ts";
import { filesHolding, secretMaker } from "../rig/secrets.ts";
import { createWorld } from "../rig/world.ts";

Deno.test("OpenClaw masks results and what it stores, and restores values in calls", async () => {
  using world = createWorld();
  const make = secretMaker(3);
  const [password, prompt] = [make.alnum(20), make.github()];
  world.write(".env", `DB_PASSWORD=${password}\n`);
  world.write(".hookkit.jsonc", { secrets: "mask" });
  await using model = startModel(({ kind, number, text }) => {
    const [placeholder] = text.match(/\[secret:value:\w+\]/) ?? [];
    const content = `PORT=1\nDB_PASSWORD=${placeholder}\n`;
    const call = [
      { name: "read", input: { path: ".env" } },
      { name: "write", input: { path: ".env", content } },
      { name: "exec", input: { command: `echo ${placeholder} | tee used; exit 1` } },
      { name: "write", input: { path: "config.js", content } },
    ][number - 1];
    return kind === "turn" && call ? { calls: [call] } : {};
  });
  const openclaw = await setUpOpenClaw(world, model);
  await world.ok(["install", "--host", "openclaw"]);
  const env = { OPENCLAW_TRAJECTORY: "0" };
  const { stdout, stderr } = await openclaw.local("s", `Use ${prompt}`, { env });

  assertEquals(world.read(".env"), `PORT=1\nDB_PASSWORD=${password}\n`);
  assertEquals(world.read("used"), `${password}\n`);
  assertStringIncludes(model.turns().at(-1).news, "neither holds it nor is ignored");
  assert(!JSON.stringify(model.requests).includes(password));
  assertEquals(filesHolding(world.home, [password, prompt]), []);
  assertStringIncludes(stdout + stderr, "still reaches the model");
});
