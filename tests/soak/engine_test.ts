// The everyday suite has a small version of each of these.
import {
  crowdOfHooks,
  killsOfHook,
  killsOfRecover,
  killsOfServe,
  longTranscript,
} from "../rig/stress.ts";
import { CAN_MEASURE, RUNTIMES } from "../rig/world.ts";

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
