// What the write pipeline adds to its handlers, and what importing the package adds to Node.
import { createWritePipeline } from "../../mod.ts";
import { pack, TARBALL } from "../../tools/pack.ts";
import { run } from "../../tools/shell.ts";
import { createWorld, locate } from "../rig/world.ts";
import { median, timeOf } from "./timing.ts";

/** The median of what `action` takes beyond `baseline`, run in turns. */
function extraMs(rounds, baseline, action) {
  return median(Array.from({ length: rounds }, () => timeOf(action) - timeOf(baseline)));
}

const WRITES = 200_000;
let seen = 0;
const handlers = [
  () => void seen++,
  ({ message }) => ({ message: { role: message.role, content: "changed" } }),
  ({ message }) => ({ block: message.role === "system" }),
  ({ message }) => ({ message }),
  () => void seen++,
];
const pipeline = createWritePipeline();
for (const handler of handlers) pipeline.on(handler);
const message = { role: "user", content: "hello" };
const pipelineMs = extraMs(21, () => {
  for (let n = 0; n < WRITES; n++) for (const handler of handlers) handler({ message });
}, () => {
  for (let n = 0; n < WRITES; n++) pipeline.run(message);
});

await pack();
using world = createWorld();
await run(["npm", "install", "--offline", "--prefix", world.project, TARBALL]);
const node = (name, source) => {
  const options = { args: [world.write(name, source)], clearEnv: true };
  const command = new Deno.Command(locate("node"), options);
  return () => {
    if (!command.outputSync().success) throw new Error(`${name} failed`);
  };
};
const importMs = extraMs(101, node("empty.mjs", ""), node("main.mjs", 'import "@hookkit/core";'));

console.table({
  "a write through five handlers": {
    adds: `${(1000 * pipelineMs / WRITES).toFixed(2)} µs`,
    target: "1 µs",
  },
  "the import, to Node's start": { adds: `${importMs.toFixed(1)} ms`, target: "5 ms" },
});
