import { testHook } from "@hookkit/core/testing";
import { assertEquals } from "@std/assert";

const HOOK = new URL("./no_force_push.ts", import.meta.url);

for (const host of ["claude", "codex", "gemini"] as const) {
  Deno.test(`on ${host} a forced push is refused, and no other`, async () => {
    const session = await testHook(HOOK, { host });
    const refused = { agent: "Push to a new branch.", denied: true } as const;
    for (const shell of ["git push --force", "git push origin main -f", "git push origin +main"]) {
      assertEquals(await session.beforeTool({ shell }), refused);
    }
    for (const shell of ["git push", "git push --force-with-lease", "git push && rm -f log"]) {
      assertEquals(await session.beforeTool({ shell }), {});
    }
  });
}
