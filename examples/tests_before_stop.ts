// Keeps the agent going until the tests have run since its last write.
import { runHook } from "@hookkit/core/hook";

await runHook({
  name: "tests-before-stop",
  state: { untested: false },
  afterTool({ call, state }) {
    if (call.write && !call.failed) state.untested = true;
    if (/\b(npm|deno|cargo|go) test\b|\bpytest\b/.test(call.shell ?? "")) state.untested = false;
  },
  stop({ state }) {
    if (state.untested) return { continueWith: "Run the tests before you stop." };
  },
});
