// Masking beside secretlint, its cost on awkward input and in a step, and the command's memory.
import { lintSource } from "npm:@secretlint/core@13.1.0";
import { creator } from "npm:@secretlint/secretlint-rule-preset-recommend@13.1.0";
import { readdirSync } from "node:fs";
import { maskSecrets } from "../../mod.ts";
import { pinnedPackage } from "../../tools/cache.ts";
import { ROOT } from "../../tools/shell.ts";
import { install } from "../claude/routes.ts";
import { startClaude } from "../rig/claude.ts";
import { startModel } from "../rig/model.ts";
import { seeded } from "../rig/random.ts";
import { secretMaker } from "../rig/secrets.ts";
import { createWorld } from "../rig/world.ts";
import { median, ratio, timeOf } from "./timing.ts";

const read = (folder, ending) =>
  readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(ending)).sort()
    .map((file) => Deno.readTextFileSync(`${folder}/${file}`)).join("\n");
const fill = (text, size = 1e6) => text.repeat(Math.ceil(size / text.length)).slice(0, size);
const typescript = `${await pinnedPackage("typescript@5.9.3")}/typescript`;

const ORDINARY = {
  code: Deno.readTextFileSync(`${typescript}/lib/typescript.js`).slice(0, 4e6),
  "this project's tests": fill(read(`${ROOT}/tests/process`, ".ts")),
  prose: fill(read(`${ROOT}/docs`, ".md")),
};
const config = { rules: [{ id: "@secretlint/secretlint-rule-preset-recommend", rule: creator }] };

async function secretlintMs(content) {
  const began = performance.now();
  const source = { content, filePath: "input.txt", contentType: "text" };
  await lintSource({ source, options: { config } });
  return performance.now() - began;
}

const speeds = {};
for (const [name, text] of Object.entries(ORDINARY)) {
  const [ours, theirs] = [[], []];
  for (let round = 0; round < 9; round++) {
    ours.push(timeOf(() => maskSecrets(text)));
    theirs.push(await secretlintMs(text));
  }
  speeds[name] = {
    "hookkit MB/s": Math.round(text.length / 1000 / median(ours)),
    "secretlint MB/s": Math.round(text.length / 1000 / median(theirs)),
    ratio: ratio(median(theirs), median(ours)),
  };
}
console.log("maskSecrets beside secretlint (target: a ratio of 2)");
console.table(speeds);

const { between } = seeded(1);
const base64 = btoa(
  Array.from({ length: 3e6 }, () => String.fromCharCode(between(0, 255))).join(""),
);
const NEAR_MISSES = [
  "a",
  "A",
  "7",
  " ",
  "\\",
  "ghp_short ",
  "sk-",
  "eyJ",
  "-eyJa",
  "key=",
  "secret",
]
  .concat(['token="', "password: user.name\n", "://a:", "curl ", "mysql ", "Cookie: a=", "Bearer "])
  .concat(["token=a&", "echo ", "\npassword=a.bcd(", "BEGIN PRIVATE KEY-----", "[secret:value:"]);
const AWKWARD = [["base64", base64], ...NEAR_MISSES.map((text) => [JSON.stringify(text), text])];
const growth = {};
for (const [name, text] of AWKWARD) {
  const [small, large] = [fill(text, 250_000), fill(text)].map((input) =>
    median([1, 2, 3].map(() => timeOf(() => maskSecrets(input))))
  );
  growth[name] = { "ms for 1 MB": Math.round(large), "to 250 kB": ratio(large, small) };
}
console.log("awkward input (target: linear, a ratio of 4)");
console.table(growth);

if (Deno.build.os === "linux") {
  using world = createWorld();
  const chunk = new TextEncoder().encode(ORDINARY.code.slice(0, 1e6));
  const child = world.spawnHookkit(["mask"]);
  const drained = child.stdout.pipeTo(new WritableStream());
  const writer = child.stdin.getWriter();
  const peaks = {};
  for (let sent = 1; sent <= 300; sent++) {
    await writer.write(chunk);
    if (sent % 100 !== 0) continue;
    const [, peakKb] = /VmHWM:\s+(\d+)/.exec(Deno.readTextFileSync(`/proc/${child.pid}/status`));
    peaks[`after ${sent} MB`] = { "peak MB": Math.round(peakKb / 1000) };
  }
  await Promise.all([writer.close(), drained, child.status]);
  console.log("hookkit mask (target: constant memory)");
  console.table(peaks);
}

/** One session of the real client, whose turns have masking on and off by turns. */
async function stepTimes(lines: number) {
  using world = createWorld();
  await install(world, "in process");
  const { alnum, github } = secretMaker(1);
  world.write(".env", `TOKEN=${github()}\nDB_PASSWORD=${alnum(16)}\n`);
  const code = ORDINARY.code.slice(2e6).split("\n", lines).join("\n");
  let times = [];
  await using model = startModel(({ number }) => {
    const file_path = world.write(`${number}.js`, code);
    const isLast = times.push(performance.now()) === 6;
    return { calls: isLast ? [] : [{ name: "Read", input: { file_path } }] };
  });
  await using claude = await startClaude(world, model);
  const rounds = [];
  for (let round = 0; round < 25; round++) {
    const ms = { on: 0, off: 0 };
    for (const mode of round % 2 ? ["on", "off"] : ["off", "on"]) {
      world.write(".hookkit.jsonc", mode === "on" ? { secrets: "mask" } : {});
      await claude.send("/clear");
      times = [];
      await claude.send("Read.");
      ms[mode] = median(times.slice(1).map((time, at) => time - times[at]));
    }
    rounds.push(ms);
  }
  const off = median(rounds.map(({ off }) => off));
  const added = median(rounds.map(({ on, off }) => on - off));
  return {
    "off, ms": +off.toFixed(1),
    "on adds": +added.toFixed(1),
    ratio: ratio(off + added, off),
  };
}

console.log("a step of Claude Code in process, with one Read (target: masking adds under 2 ms)");
console.table({ "1 line": await stepTimes(1), "200 lines": await stepTimes(200) });
