// `hookkit usage` against ccusage, on one thread and as it comes. Both give tokens and dollars by day.
import { cpSync } from "node:fs";
import { EXECUTABLE, RUN_BUNDLE } from "../../tools/build.ts";
import { ccusage } from "../rig/ccusage.ts";
import { CAN_MEASURE, createWorld } from "../rig/world.ts";
import { history } from "../rig/history.ts";
import { megabytesIn, recordedProjects } from "./recorded.ts";
import { inTurns, processTimer, ratio } from "./timing.ts";

const generated = (megabytes: number, shape = {}) => (world, folder: string) => {
  for (let file = 0; file < megabytes / 2; file++) {
    world.write(`${folder}/p/${file}.jsonl`, history(2, shape));
  }
};

const SETS = {
  "written by Claude Code": async (_, folder: string) =>
    cpSync(await recordedProjects(200), folder, { recursive: true }),
  "generated, little but start-up": generated(2),
  "generated, rows with few fields": generated(200, { bare: true }),
};

const peer = await ccusage("auto");
const rows = {};
for (const [name, fill] of Object.entries(SETS)) {
  using world = createWorld();
  const folder = `${world.home}/.claude/projects`;
  await fill(world, folder);
  const args = ["usage", "--by", "day", "--json"];
  const theirs = JSON.parse((await world.run(peer)).stdout).totals.totalTokens;
  const ours = (await world.json(args)).total;
  if (ours !== theirs) throw new Error(`The totals differ: ${ours}, and ${theirs} by ccusage`);

  const ms = inTurns(11, {
    single: processTimer(world, [...peer, "--single-thread"]),
    usual: processTimer(world, peer),
    bundle: processTimer(world, [...RUN_BUNDLE, ...args]),
    executable: processTimer(world, [EXECUTABLE, ...args]),
  });
  rows[name] = {
    MB: Math.round(megabytesIn(folder)),
    "ccusage ms, 1 thread": Math.round(ms.single),
    "bundle ÷ 1 thread": ratio(ms.bundle, ms.single),
    "executable ÷ 1 thread": ratio(ms.executable, ms.single),
    "bundle ÷ default": ratio(ms.bundle, ms.usual),
    "executable ÷ default": ratio(ms.executable, ms.usual),
    "bundle's peak MB": CAN_MEASURE &&
      Math.round((await world.measure(args, { runtime: "bundle" })).peakMb),
  };
}
console.table(rows);
