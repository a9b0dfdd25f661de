// One workflow on the real Claude Code: with no limit, with the host's own, and with hookkit's.
// The scripted model replays real subagents' token counts, so it needs no API key.
import { type ClaudeOptions, NEWEST, runClaude } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { replay } from "../rig/replay.ts";
import { createWorld, type World } from "../rig/world.ts";

const TASKS = 12;
const env = { CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS: `${TASKS}` };

async function runWorkflow(world: World, options: ClaudeOptions = {}, lowShare?: number) {
  const fan = replay(1, "workflow", TASKS, lowShare);
  await using model = startModel(fan.script);
  const run = await runClaude(world, model, "Fan out.", { env, ...options });
  if (run.hookErrors.length > 0) throw new Error(`A hook failed: ${run.hookErrors[0].output}`);
  for (const message of run.systemMessages) console.log(`  ${message.replace(world.root, "~")}`);
  const usd = run.events.findLast(({ type }) => type === "result").total_cost_usd;
  const started = TASKS - fan.count("not started");
  console.log(
    `  Spent $${usd.toFixed(2)}. ${started} tasks started, ${fan.count("finished")} finished, ` +
      `and ${started - fan.lost().length} reports reached the main agent.`,
  );
}

async function type(world: World, line: string): Promise<void> {
  console.log(`\n$ hookkit ${line}`);
  const output = await world.ok(line.split(" "));
  console.log(output.replaceAll(world.home, "~").replaceAll(world.root, "~").trimEnd());
}

console.log(`Claude Code ${NEWEST} runs a workflow of ${TASKS} tasks, in a scratch home.`);
using bare = createWorld();
console.log("\nWith no limit:");
await runWorkflow(bare);

// The host's note is a running figure, so the model has to pick its own moment to report.
for (const percent of [10, 30]) {
  console.log(`\nWith claude --max-budget-usd 4, and subagents that report at ${percent}% left:`);
  await runWorkflow(bare, { args: ["--max-budget-usd", "4"] }, percent / 100);
}

using guarded = createWorld();
await type(guarded, "install");
await type(guarded, "budget start 4usd");
console.log("\nWith that budget, and subagents that report when told to:");
await runWorkflow(guarded);
await type(guarded, "budget status");
