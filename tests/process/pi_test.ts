// The library and the recover command against pi's real session store.
import { assert, assertEquals, assertObjectMatch } from "@std/assert";
import { SessionManager as Current } from "npm:@earendil-works/pi-coding-agent@1.12.0";
import { SessionManager as Old } from "npm:@mariozechner/pi-coding-agent@0.73.1";
import { listFolder } from "../../hooks/files.ts";
import {
  createWritePipeline,
  guardSession,
  maskSecrets,
  privateMode,
  restoreSecrets,
  secretMasking,
  withOverflowRecovery,
} from "../../mod.ts";
import { filesHolding, secretMaker } from "../rig/secrets.ts";
import { call, exchanges, jsonl, result, rows, user } from "../rig/sessions.ts";
import { createWorld } from "../rig/world.ts";

function testOnBoth(name, test) {
  Deno.test(`${name}, on pi 0.73.1`, () => test(Old));
  Deno.test(`${name}, on pi 1.12.0`, () => test(Current));
}

const create = (Manager, world) => Manager.create(world.project, world.project);
const reopen = (session) => session.constructor.open(session.getSessionFile());
const context = (session) => session.buildSessionContext().messages;
const append = (session, ...messages) => messages.map((message) => session.appendMessage(message));

function guardPrivately(session) {
  const mode = { isOn: false };
  const pipeline = createWritePipeline();
  pipeline.on(privateMode(() => mode.isOn));
  guardSession(session, { pipeline });
  return mode;
}

/** Everything that a session can be given, with `text` in it. */
function writeEveryKind(session, text, [first, second]) {
  session.branchWithSummary(second, text, { text });
  session.appendCustomMessageEntry("note", text, true, { text });
  session.appendCompaction(text, first, 100, { text }, true);
  session.appendCustomEntry("state", { text });
  session.appendSessionInfo(text);
  session.appendLabelChange(first, text);
  session.appendContextEdit?.(first, { content: text });
  session.appendUsage?.("warm", "provider", "model", { input: 1 }, text);
}

testOnBoth("nothing written in private mode is on disk, and the session reopens", (Manager) => {
  using world = createWorld();
  const session = create(Manager, world);
  const mode = guardPrivately(session);
  const ids = append(session, user("hello"), call("a"), result("a", "left behind"));
  session.branch(ids[0]);
  mode.isOn = true;
  writeEveryKind(session, "MARKER", [ids[0], ids[2]]);
  mode.isOn = false;
  append(session, call("b"));
  mode.isOn = true;
  const oversized = { ...result("b", `MARKER${rows(5_000_000)}`), details: { text: "MARKER" } };
  append(session, oversized, user("MARKER"), call("MARKER"));
  mode.isOn = false;
  append(session, result("MARKER", "MARKER"), user("bye"));

  for (const { name } of listFolder(world.project)) assert(!world.read(name).includes("MARKER"));
  const kept = context(reopen(session)).map((message) => message.toolCallId ?? message.role);
  assertEquals(kept, ["user", "assistant", "a", "assistant", "b", "user"]);
});

testOnBoth("no secret is stored, and after a resume the file gives them back", (Manager) => {
  using world = createWorld();
  const [token, key] = [secretMaker(1).github(), "a key"];
  const env = `TOKEN=${token}\n`;
  const pipeline = createWritePipeline();
  pipeline.on(secretMasking({ key }));
  const session = guardSession(create(Manager, world), { pipeline });
  const ids = append(session, user(env), call("a"), result("a", env));
  const content = context(reopen(session))[2].content[0].text;
  writeEveryKind(session, env, [ids[0], ids[2]]);
  assertEquals(filesHolding(world.project, [token]), []);
  assertEquals(restoreSecrets({ content }, maskSecrets(env, { key }).found), { content: env });
});

testOnBoth("a guard that blocks nothing stores what pi stores alone", (Manager) => {
  const [plain, guarded] = [Manager.inMemory(), Manager.inMemory()];
  guardPrivately(guarded);
  const stored = [plain, guarded].map((session) => {
    writeEveryKind(session, "text", append(session, user("hello"), call("a")));
    return JSON.stringify(session.getEntries()).replace(/"([\da-f]{8}|[\dT:.-]+Z)"/g, "");
  });
  assertEquals(stored[1], stored[0]);
});

testOnBoth("a 5 MB result is stored within the cap", (Manager) => {
  using world = createWorld();
  const session = guardSession(create(Manager, world));
  const text = rows(5_000_000);
  append(session, user("go"), call("a"), { ...result("a", text), details: { text } });
  assert(Deno.statSync(session.getSessionFile()).size < 410_000);
  assert(context(reopen(session))[2].content[0].text.includes("of 5,000,000 characters omitted"));
});

testOnBoth("pi reads a recovered branch with nothing lost", async (Manager) => {
  using world = createWorld();
  const session = create(Manager, world);
  const ids = append(session, user("go"), ...exchanges([100, 900_000, 100]));
  session.appendLabelChange(ids[6], "set on a side branch");
  session.branchWithSummary(ids[6], "a detour");
  session.appendCompaction("so far", ids[4], 1_000);
  session.appendLabelChange(ids[4], "the big one");
  session.appendThinkingLevelChange("high");
  append(session, user("go on"));

  const outcome = await world.json(["recover", session.getSessionFile(), "--json"]);
  assertObjectMatch(outcome, { changed: true, results: 1, sessionId: session.getSessionId() });
  const recovered = reopen(session);
  const [before, after] = [session, recovered].map((each) => each.buildSessionContext());
  assert(after.messages[1].content[0].text.length <= 240_000);
  const essence = (sent) =>
    JSON.stringify(sent, (key, value) => ["text", "fromId"].includes(key) ? "" : value);
  assertEquals(essence(after), essence(before));
  const labels = recovered.getBranch().flatMap(({ id }) => recovered.getLabel(id) ?? []);
  assertEquals(labels, ["the big one", "set on a side branch"]);
  assertEquals(recovered.getEntry(ids[4]).message.content[0].text.length, 900_000);
});

testOnBoth("three results too big together fit after an overflow", async (Manager) => {
  using world = createWorld();
  const session = create(Manager, world);
  append(session, user("go"), ...exchanges([235_000, 235_000, 235_000]));
  function send() {
    if (JSON.stringify(context(session)).length > 600_000) throw new Error("prompt is too long");
    return context(session).length;
  }
  const sent = await withOverflowRecovery(send, {
    compact: () => false,
    entries: () => session.getEntries(),
    branch({ entries }) {
      const file = session.getSessionFile();
      world.write(file, world.read(file) + jsonl(entries));
      session.setSessionFile(file);
    },
  });
  assertEquals(sent, 7);
});

Deno.test("recovery goes by what a context edit puts in a result's place", async () => {
  using world = createWorld();
  const session = create(Current, world);
  const ids = append(session, user("go"), ...exchanges([900_000, 100, 900_000]));
  session.appendContextEdit(ids[2], { content: "small now" });
  session.appendContextEdit(ids[6], null);
  const recover = () => world.json(["recover", session.getSessionFile(), "--json"]);
  assertObjectMatch(await recover(), { changed: false });

  session.appendContextEdit(ids[4], { content: rows(900_000) });
  assertObjectMatch(await recover(), { changed: true, results: 1 });
  const results = context(reopen(session)).filter(({ role }) => role === "toolResult");
  const [first, second, ...rest] = results.map(({ content }) => content[0].text);
  assertEquals([first, rest], ["small now", []]);
  assert(second.length <= 240_000 && second.includes("of 900,000 characters omitted"));
});
