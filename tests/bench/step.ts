// The time that hookkit adds to a model step of the real Claude Code, on each route.
import { assertRanCleanly, install, ROUTES } from "../claude/routes.ts";
import { NEWEST, runClaude } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { createWorld } from "../rig/world.ts";
import { median, ratio } from "./timing.ts";

const [STEPS, ROUNDS] = [30, 3];

/** The median time from one request to the next, with one `Read` between. */
async function stepMs(version: string, route, lines: number) {
  using world = createWorld({ env: { HOOKKIT_BUDGET: "1b" } });
  const times = [];
  await using model = startModel(({ number }) => {
    times.push(performance.now());
    const file_path = world.write(`${number}.txt`, "a line of a file\n".repeat(lines));
    return { calls: number < STEPS ? [{ name: "Read", input: { file_path } }] : [] };
  });
  if (route) await install(world, route, version);
  await runClaude(world, model, "Read.", { version });
  if (route) assertRanCleanly(world, route);
  return median(times.slice(1).map((time, at) => time - times[at]));
}

const rows = {};
for (const version of ["2.1.287", NEWEST]) {
  for (const lines of [1, 1000]) {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      const row = [];
      for (const route of [undefined, ...ROUTES]) row.push(await stepMs(version, route, lines));
      rounds.push(row);
    }
    const [bare, commands, inProcess] = [0, 1, 2].map((at) => median(rounds.map((row) => row[at])));
    rows[`${version}, ${lines} lines read`] = {
      "bare ms": Math.round(bare),
      "command hooks add": Math.round(commands - bare),
      "in process adds": Math.round(inProcess - bare),
      "in process ÷ command hooks": ratio(inProcess - bare, commands - bare),
    };
  }
}
console.table(rows);
