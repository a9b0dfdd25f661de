import { testHook } from "@hookkit/core/testing";
import { assertEquals, assertMatch } from "@std/assert";

const HOOK = new URL("./tests_before_stop.ts", import.meta.url);

Deno.test("after a write, the agent goes on until it has run the tests", async () => {
  const session = await testHook(HOOK);
  assertEquals(await session.stop(), {});
  await session.afterTool({ write: ["main.ts"] });
  assertEquals(await session.stop(), { agent: "Run the tests before you stop.", continued: true });
  await session.afterTool({ shell: "npm test" });
  assertEquals(await session.stop(), {});
});

Deno.test("a Claude Code that cannot do that tells the user, once", async () => {
  const session = await testHook(HOOK, { host: "claude", version: "2.1.161" });
  await session.afterTool({ write: ["main.ts"] });
  const { user = "" } = await session.stop();
  assertMatch(user, /asked for "continueWith", which this host or version cannot do/);
  assertEquals(await session.stop(), {});
});
