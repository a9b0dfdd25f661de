// The everyday suite has a small version of each of these.
import { assertStringIncludes } from "@std/assert";
import { fileStore } from "../../hooks/store/file_store.ts";
import { claudeSession } from "../rig/payloads.ts";
import {
  crowdOfHooks,
  killsOfHook,
  killsOfRecover,
  killsOfServe,
  longTranscript,
} from "../rig/stress.ts";
import { CAN_MEASURE, createWorld, RUNTIMES } from "../rig/world.ts";

for (const runtime of RUNTIMES) {
  Deno.test(`${runtime}: 200 hooks at once count exactly, tell once and admit no more than allowed`, () =>
    crowdOfHooks(200, runtime));
}
Deno.test("200 kills of hook leave the total exact and the lock free", () => killsOfHook(200));
Deno.test("200 kills of serve lose no request and count none twice", () => killsOfServe(200));
Deno.test("200 kills of recover leave a session as it was, or recovered", () =>
  killsOfRecover(200));
Deno.test(
  "a 600 MB transcript is counted exactly, in flat memory",
  { ignore: !CAN_MEASURE },
  () => longTranscript(600),
);

Deno.test("a hook gives up on a lock that is never freed, refuses its spawn, and ends", async () => {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "1m" } });
  const release = await fileStore(world.state).lock("lock");
  await Promise.all(RUNTIMES.map(async (runtime) => {
    const { hookSpecificOutput } = await claudeSession(world, `session-${runtime}`)
      .hook("PreToolUse", { tool_name: "Agent" }, { runtime });
    assertStringIncludes(hookSpecificOutput.permissionDecisionReason, "cannot be checked");
  })).finally(release);
});
