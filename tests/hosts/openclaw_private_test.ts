import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { Buffer } from "node:buffer";
import { DatabaseSync } from "node:sqlite";
import { zstdDecompressSync } from "node:zlib";
import { tree } from "../rig/install.ts";
import { PROMPT_TOO_LONG, type Reply, startModel } from "../rig/model.ts";
import { setUpOpenClaw } from "../rig/openclaw.ts";
import { until } from "../rig/terminal.ts";
import { createWorld, type World } from "../rig/world.ts";

const UNRECORDED = { env: { OPENCLAW_TRAJECTORY: "0" } };
const ZSTD = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);

/** Every value in a database, with the compressed ones unpacked. */
function valuesIn(path: string): string[] {
  const database = new DatabaseSync(path, { readOnly: true });
  const tables = database.prepare("select name from sqlite_master where sql like 'CREATE TABLE%'");
  const values = tables.all().flatMap(({ name }) => {
    const rows = database.prepare(`select * from "${name}"`);
    rows.setReadBigInts(true);
    return rows.all().flatMap(Object.values);
  });
  database.close();
  return values.map((value) => {
    if (!(value instanceof Uint8Array)) return String(value);
    return String(
      ZSTD.equals(value.subarray(0, 4)) ? zstdDecompressSync(value) : Buffer.from(value),
    );
  });
}

/** The markers in any file or database of the home and the temporary folder. */
function storedMarkers({ home, root }: World): string[] {
  const texts = [home, `${root}/tmp`]
    .flatMap((folder) => tree(folder).map((path) => `${folder}/${path}`))
    .filter((path) => Deno.lstatSync(path).isFile)
    .flatMap((path) => {
      const text = Deno.readTextFileSync(path);
      return [path, text, ...text.startsWith("SQLite format 3") ? valuesIn(path) : []];
    });
  return [...new Set(texts.flatMap((text) => text.match(/MARK-[A-Z]{4}/g) ?? []))].sort();
}

const CALLS = [
  { name: "read", input: { path: "secret.txt" } },
  { name: "read", input: { path: "MARK-GONE" } },
  { name: "write", input: { path: "MARK-NAME", content: "MARK-TEXT" } },
  {
    name: "edit",
    input: { path: "secret.txt", edits: [{ oldText: "FILE", newText: "MARK-EDIT" }] },
  },
  { name: "ls", input: { path: "." } },
  { name: "exec", input: { command: "echo MARK-EXEC" } },
  { name: "tool_call", input: { id: "sessions_spawn", args: { task: "MARK-TASK" } } },
];

Deno.test("private mode on OpenClaw", async (t) => {
  using world = createWorld();
  let ending: Reply = { text: "MARK-SAID" };
  await using model = startModel(({ results }) =>
    results.length > 0 ? ending : { text: "MARK-IDEA", calls: CALLS }
  );
  const openclaw = await setUpOpenClaw(world, model, {
    logging: { level: "silent", file: `${world.root}/tmp/openclaw.log` },
    plugins: { allow: ["hookkit"], entries: { hookkit: { config: { private: true } } } },
  });
  await world.ok(["install", "--host", "openclaw"]);
  await world.ok(["budget", "start", "1m"]);
  world.write("secret.txt", `MARK-FILE\n${"filler\n".repeat(20_000)}`);
  world.write(".hookkit.jsonc", { truncate: { maxChars: 2000 } });

  await t.step("with --local the turn works, is counted, and leaves no marker", async () => {
    const { code, stdout, stderr } = await openclaw.local("s1", "MARK-USER", UNRECORDED);
    assertEquals(code, 0, stdout + stderr);
    assertStringIncludes(stdout, "MARK-SAID");
    assertStringIncludes(stderr, "Private mode is on");
    const [asked, { results }] = model.turns();
    assertStringIncludes(asked.text, "MARK-USER");
    assertEquals(results.map(({ isError }) => isError), [0, 1, 0, 0, 0, 1, 1].map(Boolean));
    assertStringIncludes(results[0].text, "Read on with offset=");
    assertEquals(storedMarkers(world), []);
    assertEquals((await world.json(["budget", "status", "--json"])).usage, model.totals());
  });

  await t.step("a turn that overflows leaves no marker either", async () => {
    ending = PROMPT_TOO_LONG;
    await openclaw.local("s1", "MARK-USER", UNRECORDED);
    assert(model.turns().length >= 4);
    assertEquals(storedMarkers(world), []);
  });

  const answered = model.requests.length;

  await t.step("while runs are recorded it refuses the turn, and names the cause", async () => {
    const { code, stdout } = await openclaw.local("s2", "Hello.");
    assertEquals([code, model.requests.length], [1, answered]);
    assertStringIncludes(stdout, "set OPENCLAW_TRAJECTORY=0");
  });

  await t.step("under the gateway it refuses every turn, and warns of a copy", async () => {
    await using gateway = await openclaw.startGateway(UNRECORDED);
    const { code, stdout } = await openclaw.remote("s3", "MARK-GATE");
    assertEquals(code, 1);
    assertStringIncludes(stdout, "the gateway keeps its own copies");
    assertStringIncludes(stdout, "may have kept a copy of this message");

    await openclaw.chat("Hello.");
    const history = ["gateway", "call", "chat.history", "--params", '{"sessionKey":"main"}'];
    const isTold = async () => (await openclaw.run(history)).stdout.includes("cannot hold here");
    await until(isTold, gateway.output);
    assertEquals(model.requests.length, answered);
  });

  await t.step("the search for markers finds that copy", () => {
    assert(storedMarkers(world).includes("MARK-GATE"));
  });
});
