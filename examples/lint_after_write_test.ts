import { testHook } from "@hookkit/core/testing";
import { assertEquals, assertMatch } from "@std/assert";

Deno.test("the agent hears of a script that does not parse", async () => {
  const project = await Deno.makeTempDir();
  try {
    await Deno.writeTextFile(`${project}/good.sh`, "echo fine\n");
    await Deno.writeTextFile(`${project}/bad.sh`, "if true\n");
    const session = await testHook(new URL("./lint_after_write.ts", import.meta.url), { project });
    assertEquals(await session.afterTool({ write: ["good.sh"] }), {});
    const { agent = "" } = await session.afterTool({ write: ["bad.sh"] });
    assertMatch(agent, /^Fix this first:\nbad\.sh.*syntax error/i);
  } finally {
    await Deno.remove(project, { recursive: true });
  }
});
