// `hookkit usage` against ccusage on one thread.
import { EXECUTABLE, RUN_BUNDLE } from "../../tools/build.ts";
import { ccusage } from "../rig/ccusage.ts";
import { CAN_MEASURE, createWorld } from "../rig/world.ts";
import { history } from "../rig/history.ts";
import { inTurns, processTimer, ratio } from "./timing.ts";

const peer = [...await ccusage(), "--single-thread"];
const rows = {};
const SETS = {
  "2 MB": [2],
  "20 MB": [20],
  "200 MB": [200],
  "200 MB, short results": [200, { mostChars: 3000 }],
  "200 MB, bare rows": [200, { bare: true }],
};
for (const [name, [megabytes, shape]] of Object.entries(SETS)) {
  using world = createWorld();
  const folder = `${world.home}/.claude/projects`;
  for (let file = 0; file < megabytes / 2; file++) {
    world.write(`${folder}/p/${file}.jsonl`, history(2, shape));
  }
  const args = ["usage", folder, "--json"];
  const { totals } = JSON.parse((await world.run(peer)).stdout);
  if (totals.totalTokens !== (await world.json(args)).total) throw new Error("The totals differ");

  const ms = inTurns(11, {
    peer: processTimer(world, peer),
    bundle: processTimer(world, [...RUN_BUNDLE, ...args]),
    executable: processTimer(world, [EXECUTABLE, ...args]),
  });
  rows[name] = {
    "bundle ÷ ccusage": ratio(ms.bundle, ms.peer),
    "executable ÷ ccusage": ratio(ms.executable, ms.peer),
    "ccusage ms": Math.round(ms.peer),
    "bundle's peak MB": CAN_MEASURE &&
      Math.round((await world.measure(args, { runtime: "bundle" })).peakMb),
  };
}
console.table(rows);
