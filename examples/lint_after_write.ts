// Tells the agent when a shell script that it has just written does not parse.
// Put your own linter in the place of `sh -n`.
import { runHook } from "@hookkit/core/hook";

await runHook({
  name: "lint-after-write",
  async afterTool({ call, project }) {
    if (call.failed) return;
    const problems = [];
    for (const file of call.write?.filter((path) => path.endsWith(".sh")) ?? []) {
      const lint = await new Deno.Command("sh", { args: ["-n", "--", file], cwd: project })
        .output();
      if (!lint.success) problems.push(new TextDecoder().decode(lint.stderr).trim());
    }
    if (problems.length > 0) return { tell: `Fix this first:\n${problems.join("\n")}` };
  },
});
