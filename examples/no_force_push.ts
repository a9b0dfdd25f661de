// Refuses a command.
import { runHook } from "@hookkit/core/hook";

const FORCE_PUSH = /\bgit\b[^;&|\n]*\spush\b[^;&|\n]*\s(--force(?![\w-])|-[a-z]*f|\+\S)/;

await runHook({
  name: "no-force-push",
  beforeTool({ call }) {
    if (FORCE_PUSH.test(call.shell ?? "")) return { deny: "Push to a new branch." };
  },
});
