import { assertEquals, assertMatch, assertRejects } from "@std/assert";
import { testHook } from "../../testing.ts";

const WRONG = [
  [true, /returned a boolean\. Return nothing, or an object with any of: deny, stop, tell, notify/],
  [{ block: "x" }, /returned "block"/],
  [{ continueWith: "x" }, /returned "continueWith"/],
  [{ deny: true }, /"deny" must be a string/],
  [{ deny: "" }, /"deny" must give a reason/],
];
Deno.test("a wrong answer is named once, and refuses the call only with onError", async () => {
  for (const [answer, message] of WRONG) {
    for (const onError of ["allow", "deny"]) {
      const session = await testHook({ name: "a", onError, beforeTool: () => answer });
      const [first, second] = [await session.beforeTool({}), await session.beforeTool({})];
      assertMatch(first.user, message);
      assertEquals([second.user, second.denied], [undefined, onError === "deny" || undefined]);
    }
  }
});

Deno.test("what is no hook is refused", async () => {
  const stop = () => {};
  for (
    const [hook, message] of [
      [{ name: "A b", stop }, "its name"],
      [{ name: "a" }, "no handler"],
      [{ name: "a", beforetool: stop }, '"beforetool" is unknown'],
      [{ name: "a", stop: "x" }, "not a function"],
      [{ name: "a", stop, onError: "block" }, "onError"],
      [{ name: "a", stop, timeout: 0 }, "timeout"],
    ]
  ) await assertRejects(() => testHook(hook), TypeError, message);
});

Deno.test("each host gets what it can do, and the user hears of the rest", async () => {
  const hook = {
    name: "a",
    beforeTool: () => ({ stop: "Enough." }),
    afterTool: () => ({ output: "Less." }),
  };
  const [claude, codex] = [await testHook(hook), await testHook(hook, { host: "codex" })];
  const denied = { agent: "Enough.", denied: true };
  assertEquals(await claude.beforeTool({}), { ...denied, user: "Enough.", stopped: true });
  assertEquals(await claude.afterTool({}), { agent: "Less." });
  assertMatch((await claude.afterTool({ failed: true })).user, /cannot be replaced/);
  assertMatch((await codex.beforeTool({})).user, /"stop", which this host or version cannot do/);
  assertEquals(await codex.beforeTool({}), denied);
  assertMatch((await codex.afterTool({})).user, /"output"/);
});

Deno.test("a handler that fails keeps nothing, and a session starts from the declared state", async () => {
  const hook = {
    name: "a",
    state: { count: 0 },
    prompt({ text, state }) {
      state.count++;
      if (text === "fail") throw new Error("No.");
      return { tell: `${state.count}` };
    },
  };
  const session = await testHook(hook);
  await session.prompt("one");
  await session.prompt("fail");
  assertEquals(await session.prompt("two"), { agent: "2" });
  assertEquals(await (await testHook(hook)).prompt("one"), { agent: "1" });
});

Deno.test("no hook keeps an agent going for ever", async () => {
  const session = await testHook({ name: "a", stop: () => ({ continueWith: "More." }) });
  for (let count = 0; count < 8; count++) assertEquals((await session.stop()).continued, true);
  assertEquals(await session.stop(), {
    user: "a: it has kept the agent going 8 times in a row, and now lets it stop",
  });
  assertEquals((await session.stop()).continued, true);
});
