import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import { createWritePipeline, guardSession, privateMode } from "../../mod.ts";
import { call, result, rows, user } from "../rig/sessions.ts";

function pipelineOf(...handlers) {
  const pipeline = createWritePipeline();
  for (const handler of handlers) pipeline.on(handler);
  return pipeline;
}

function guarded(options, stored = []) {
  const getBranch = () => stored.map((message) => ({ message }));
  const session = { appendMessage: (message) => stored.push(message), getBranch };
  guardSession(session, options);
  return { stored, append: (...all) => all.forEach((message) => session.appendMessage(message)) };
}

Deno.test("handlers run by priority, then in order, each on the last one's message", () => {
  const pipeline = createWritePipeline();
  for (const [name, priority] of [["a"], ["b", 5], ["c", 0], ["d", -1], ["e", 5]]) {
    pipeline.on(({ message }, joint) => ({ message: message + joint + name }), { priority });
  }
  assertEquals(pipeline.run("", "-"), { block: false, message: "-b-e-a-c-d" });
});

Deno.test("a block ends the run at once", () => {
  const seen = [];
  const pipeline = pipelineOf(() => ({ block: true, message: "x" }), () => seen.push("later"));
  assertEquals([pipeline.run("m"), seen], [{ block: true }, []]);
});

Deno.test("a handler that removes itself does not make the next one be skipped", () => {
  const pipeline = createWritePipeline();
  const off = pipeline.on(({ message }) => (off(), { message: `${message}1` }));
  pipeline.on(({ message }) => ({ message: `${message}2` }));
  assertEquals([pipeline.run("").message, pipeline.run("").message], ["12", "2"]);
});

Deno.test("what is not a handler or a priority is refused", () => {
  assertThrows(() => createWritePipeline().on({}), TypeError);
  assertThrows(() => createWritePipeline().on(() => {}, { priority: NaN }), TypeError);
});

const FAULTS = [
  ["throws", () => JSON.parse("{"), /JSON/],
  ["returns a promise", () => Promise.resolve(), /must be synchronous/],
  ["rejects", () => Promise.reject(new Error("later")), /must be synchronous/],
  ["returns a bare message", () => user("redacted"), /must return nothing/],
  ["returns true", () => true, /must return nothing/],
  ["returns bare text", () => "redacted", /must return nothing/],
  ["returns an error", () => new Error("no"), /must return nothing/],
  ["misspells block", ({ message }) => ({ blocked: true, message }), /must return nothing/],
  ["returns a promised message", () => ({ message: Promise.reject() }), /must be synchronous/],
];
for (const [fault, handler, cause] of FAULTS) {
  Deno.test(`a handler that ${fault} blocks the write, and the error is reported`, () => {
    const pipeline = pipelineOf(handler);
    const errors = [];
    const told = guarded({ pipeline, onError: (error) => errors.push(error) });
    told.append(user("secret"));
    assertMatch(errors[0].message, cause);
    const untold = guarded({ pipeline });
    assertThrows(() => untold.append(user("secret")), Error, "a write was blocked");
    assertEquals([told.stored, untold.stored], [[], []]);
  });
}

const STAND_IN = {
  ...result("a", "[This result was not stored.]"),
  timestamp: undefined,
};
const SWITCHES = [
  ["off throughout", [false, false], [call("a"), result("a", "secret")]],
  ["on throughout", [true, true], []],
  ["switched on before the result", [false, true], [call("a"), STAND_IN]],
  ["switched off before the result", [true, false], []],
];
for (const [when, [atCall, atResult], expected] of SWITCHES) {
  const messages = [call("a"), result("a", "secret")];
  const isOn = ({ role }) => role === "assistant" ? atCall : atResult;

  Deno.test(`private mode ${when} leaves no orphan`, () => {
    const pipeline = pipelineOf(privateMode((context) => context));
    const outcomes = messages.map((message) => pipeline.run(message, isOn(message)));
    assertEquals(outcomes.flatMap((outcome) => outcome.message ?? []), expected);
  });

  Deno.test(`any blocking handler ${when} leaves no orphan in a guarded session`, () => {
    const session = guarded({ pipeline: pipelineOf(({ message }) => ({ block: isOn(message) })) });
    session.append(...messages);
    assertEquals(session.stored, expected);
  });
}

Deno.test("a call stored before the guard was set still gets its one result", () => {
  const session = guarded({ pipeline: pipelineOf(privateMode(() => true)) }, [call("a")]);
  session.append(result("a", "secret"), result("a", "made up by the host"));
  assertEquals(session.stored, [call("a"), STAND_IN]);
});

Deno.test("a call that a handler takes out of a message loses its result too", () => {
  const strip = ({ message }) => message.role === "assistant" ? { message: call("b") } : undefined;
  const session = guarded({ pipeline: pipelineOf(strip) });
  session.append(call("a", "b"), result("a", "1"), result("a", "made up"), result("b", "2"));
  assertEquals(session.stored, [call("b"), result("b", "2")]);
});

Deno.test("an append method that is new to the guard passes the pipeline, once", () => {
  const [stored, seen] = [[], []];
  class Store {
    appendMessage(message) {
      this.appendEntry(message.content);
    }
    appendEntry(...parts) {
      stored.push(parts);
    }
  }
  const pipeline = pipelineOf(({ message }) => {
    seen.push(message.role);
    return { block: JSON.stringify(message).includes("secret") };
  });
  const session = guardSession(new Store(), { pipeline });
  session.appendEntry(1, "secret");
  session.appendEntry(2, "plain");
  session.appendMessage(user("hello"));
  assertEquals(stored, [[2, "plain"], ["hello"]]);
  assertEquals(seen, ["appendEntry", "appendEntry", "user"]);
});

const BIG = rows(5_000_000);
const DETAILS = [
  ["no details", BIG, undefined, (kept) => kept === undefined],
  ["small details", BIG, { code: 1 }, (kept) => kept.code === 1],
  ["the text again", BIG, { code: 1, text: BIG }, (kept) => kept.code === 1],
  ["only large details", "ok", { text: BIG }, (kept) => kept.text.length > 100_000],
  ["a long list", "ok", { list: Array(900_000).fill(1) }, (kept) => kept.omittedChars > 1e6],
];
for (const [what, text, details, isRight] of DETAILS) {
  Deno.test(`a result with ${what} is stored within the cap, after the handlers`, () => {
    const seen = [];
    const session = guarded({ pipeline: pipelineOf(({ message }) => void seen.push(message)) });
    session.append({ ...result("a", text), details });
    const [{ content, details: kept }] = session.stored;
    assert(content[0].text.length + (JSON.stringify(kept)?.length ?? 0) <= 400_000);
    assert(isRight(kept) && seen[0].content[0].text === text);
  });
}
