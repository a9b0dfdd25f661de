// A hook that does nothing, against the same hook in two other kits.
import { pinnedPackage } from "../../tools/cache.ts";
import { bundleHook, compileHook } from "../../tools/compile.ts";
import { run } from "../../tools/shell.ts";
import { claudeSession } from "../rig/payloads.ts";
import { createWorld, locate } from "../rig/world.ts";
import { inTurns, processTimer, ratio } from "./timing.ts";

const ROUNDS = 101;
const HOOK = ["hook", "--name", "nothing", "--host", "claude"];

using world = createWorld({ env: { AI_AGENT: "claude-code_2-1-358_harness" } });
const node = locate("node");

/** Writes a hook into a folder that has one kit installed. */
async function withKit(folder: string, pin: string, file: string, source: string) {
  const path = world.write(`${folder}/${file}`, source);
  Deno.symlinkSync(await pinnedPackage(pin), `${world.project}/${folder}/node_modules`);
  return path;
}
const ccHooks = await withKit(
  "cc",
  "cc-hooks-ts@2.1.251",
  "hook.mjs",
  `import { defineHook, runHook } from "cc-hooks-ts";
  await runHook(defineHook({ trigger: { PreToolUse: true }, run: (context) => context.success() }));`,
);
await withKit(
  "goodfoot",
  "@goodfoot/claude-code-hooks@1.9.0",
  "hook.ts",
  `import { preToolUseHook, preToolUseOutput } from "@goodfoot/claude-code-hooks";
  export default preToolUseHook({}, () => preToolUseOutput({}));`,
);
const cwd = `${world.project}/goodfoot`;
const cli = "node_modules/@goodfoot/claude-code-hooks/dist/cli.js";
await run([node, cli, "-i", "hook.ts", "-o", "out/hooks.json", "--no-sourcemap"], { cwd });
const [{ name: built }] = [...Deno.readDirSync(`${cwd}/out/bin`)];

const ours = (name: string, more = "") =>
  world.write(
    `${name}.ts`,
    `import { runHook } from "@hookkit/core/hook";
    await runHook({ name: "nothing", ${more} beforeTool() {} });`,
  );
const onCurrentDeno = async (name: string, more?: string) => {
  const bundle = world.write(`${name}.js`, await bundleHook(ours(name, more)));
  return [Deno.execPath(), "run", "--no-config", "--allow-all", bundle, ...HOOK];
};
await compileHook(ours("plain"), `${world.root}/compiled`);

const session = claudeSession(world);
const call = { tool_name: "Bash", tool_input: { command: "ls" }, tool_use_id: "toolu_01" };
const timer = (command) => processTimer(world, command, () => session.payload("PreToolUse", call));
const ms = inTurns(ROUNDS, {
  "on current Deno": timer(await onCurrentDeno("plain")),
  'the same with onError: "deny"': timer(await onCurrentDeno("guard", 'onError: "deny",')),
  "as compiled here": timer([`${world.root}/compiled`, ...HOOK]),
  "cc-hooks-ts": timer([node, ccHooks]),
  "@goodfoot": timer([node, `${cwd}/out/bin/${built}`]),
});
console.table(Object.fromEntries(
  Object.entries(ms).map(([name, time]) => [name, {
    "÷ cc-hooks-ts (target: 0.6)": ratio(time, ms["cc-hooks-ts"]),
    "÷ @goodfoot (target: below 1)": ratio(time, ms["@goodfoot"]),
    ms: Math.round(time),
  }]),
));
