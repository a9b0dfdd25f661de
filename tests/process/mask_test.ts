import { assert, assertEquals, assertNotEquals, assertStringIncludes } from "@std/assert";
import { SessionManager } from "npm:@mariozechner/pi-coding-agent@0.73.1";
import { createWritePipeline, guardSession, maskSecrets, secretMasking } from "../../mod.ts";
import { secretMaker } from "../rig/secrets.ts";
import { call, result, user } from "../rig/sessions.ts";
import { createWorld, RUNTIMES } from "../rig/world.ts";

const { alnum, github, pem } = secretMaker(2);
const keyOf = (world) => world.read(`${world.state}/secrets.key`).trim();

for (const runtime of RUNTIMES) {
  Deno.test(`mask streams to the same text as the library (${runtime})`, async () => {
    using world = createWorld({ runtime });
    const entry = () => `építés 👩🏽‍🚀 ${github()}\r\n${pem().join("\n")}\n${"a line\n".repeat(900)}`;
    const log = Array.from({ length: 70 }, entry).join("");
    const piped = await world.ok(["mask"], { stdin: log });
    assert(piped === maskSecrets(log, { key: keyOf(world) }).text);
    assert(piped === await world.ok(["mask", world.write("my log.txt", log)]));
    assertEquals(await world.ok(["mask"]), "");
  });
}

Deno.test("first runs at once share one key, which is the user's alone", async () => {
  using world = createWorld();
  using other = createWorld();
  const stdin = github();
  const texts = await Promise.all(
    [other, world, world, world].map((w) => w.ok(["mask"], { stdin })),
  );
  assertEquals(new Set(texts.slice(1)).size, 1);
  assertNotEquals(texts[0], texts[1]);
  assertEquals(Deno.statSync(`${world.state}/secrets.key`).mode & 0o777, 0o600);
});

Deno.test("the secrets in .env files are masked wherever they turn up", async () => {
  using world = createWorld();
  const [secret, short, sample] = [alnum(12), alnum(7), alnum(12)];
  world.write(".env.local", `\ufeffDB_PASSWORD="${secret}"\r\nPIN_PASS=${short}\r\nHOST=localhost`);
  world.write(".env.example", `DB_PASSWORD=${sample}`);
  world.write(".env/bin/activate", "");
  const stdin = `${secret} ${short} ${sample} localhost`;
  const masked = await world.ok(["mask"], { stdin });
  assertEquals(masked, maskSecrets(stdin, { key: keyOf(world), known: [secret] }).text);
});

Deno.test("mask prints nothing of what it cannot read", async () => {
  using world = createWorld();
  world.write("wide.txt", Uint8Array.of(0xff, 0xfe, 0x41, 0));
  for (const [file, cause] of [["wide.txt", "not UTF-8"], ["gone", "no such file"]]) {
    const { code, stdout, stderr } = await world.hookkit(["mask", file]);
    assertEquals([code, stdout], [1, ""]);
    assertStringIncludes(stderr, cause);
  }
});

Deno.test("mask says nothing when its reader leaves early", async () => {
  using world = createWorld();
  const outcome = await world.run(["sh", "-c", "seq 900000 | hookkit mask | head -n 1"]);
  assertEquals(outcome, { code: 0, stdout: "1\n", stderr: "" });
});

Deno.test("pi stores no secret, nor part of one where a result is cut", () => {
  using world = createWorld();
  const pipeline = createWritePipeline();
  pipeline.on(secretMasking({ key: "a key" }));
  const session = SessionManager.create(world.project, world.project);
  guardSession(session, { pipeline, maxChars: 1000 });
  const text = github();
  const asked = call("a");
  asked.content[0].arguments = { command: `login ${text}` };
  const first = session.appendMessage(user(text));
  session.appendMessage(asked);
  session.appendMessage({ ...result("a", `${text},`.repeat(99)), details: { content: text } });
  session.appendCustomMessageEntry("note", text, true, { text });
  session.appendCustomEntry("state", { text });
  session.appendCompaction(text, first, 100, { text });

  assert(!world.read(session.getSessionFile()).includes("ghp_"));
  const { messages } = SessionManager.open(session.getSessionFile()).buildSessionContext();
  assertEquals(messages.length, 5);
  const placeholder = maskSecrets(text, { key: "a key" }).text;
  for (const message of messages) assertStringIncludes(JSON.stringify(message), placeholder);
});
