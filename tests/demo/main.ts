// The same fan-out on the real Claude Code, without and with a budget. It needs no API key.
import { NEWEST, runClaude } from "../rig/claude.ts";
import { fanOut } from "../rig/fan_out.ts";
import { startModel } from "../rig/model.ts";
import { createWorld, type World } from "../rig/world.ts";

const WORKERS = 12;

async function fanOutIn(world: World): Promise<void> {
  const plan = fanOut({ workers: WORKERS, delayMs: (worker) => 100 + 10 * worker });
  await using model = startModel(plan.script);
  const run = await runClaude(world, model, "Fan out.");
  if (run.hookErrors.length > 0) throw new Error(`A hook failed: ${run.hookErrors[0].output}`);
  for (const message of run.systemMessages) console.log(`  ${message}`);
  const tokens = model.totals().total.toLocaleString("en-US");
  console.log(`  The model served ${tokens} tokens in ${model.requests.length} requests.`);
  console.log(`  ${plan.reported().length} of ${WORKERS} reports reached the lead.`);
}

async function type(world: World, line: string): Promise<void> {
  console.log(`\n$ hookkit ${line}`);
  const output = await world.ok(line.split(" "));
  console.log(output.replaceAll(world.home, "~").trimEnd());
}

console.log(
  `Claude Code ${NEWEST} runs ${WORKERS} workers on a scripted model, in a scratch home.`,
);
using unguarded = createWorld();
console.log("\nWithout a budget:");
await fanOutIn(unguarded);

using guarded = createWorld();
await type(guarded, "install");
await type(guarded, "budget start 600k");
console.log("\nWith the budget:");
await fanOutIn(guarded);
await type(guarded, "budget status");
