// Truncation's cost by input size, the command's memory, and how recovery grows with the file.
import { truncateText } from "../../mod.ts";
import { claudeSession, exchanges, jsonl, piSession } from "../rig/sessions.ts";
import { CAN_MEASURE, createWorld, finish } from "../rig/world.ts";
import { median, timeOf } from "./timing.ts";

const LINES = { ASCII: "a line of an ordinary log\n", CJK: "改行のない長い文章".repeat(3) };
const LIMITS = {
  "head ms": { maxChars: 64_000 },
  "ends ms": { maxChars: 64_000, keep: "ends" },
  "by window ms": { contextWindowTokens: 53_334 },
};

const cuts = {};
for (const [name, line] of Object.entries(LINES)) {
  for (const size of [400_000, 100_000_000]) {
    const text = line.repeat(size / line.length);
    const row = cuts[`${name}, ${size.toLocaleString("en")} characters`] = {};
    for (const [column, options] of Object.entries(LIMITS)) {
      const times = Array.from({ length: 101 }, () => timeOf(() => truncateText(text, options)));
      row[column] = Number(median(times).toFixed(3));
    }
  }
}
console.log("truncateText to 64,000 (target: under 1 ms)");
console.table(cuts);

using world = createWorld();

/** Pipes megabytes through the command, and reads its peak memory before it ends. Linux only. */
async function stream(line, megabytes) {
  const chunk = new TextEncoder().encode(line.repeat(1e6)).slice(0, 1e6);
  const began = performance.now();
  const child = world.spawnHookkit(["truncate", "--keep", "ends"]);
  const writer = child.stdin.getWriter();
  for (let sent = 0; sent < megabytes; sent++) await writer.write(chunk);
  const [, peakKb] = /VmHWM:\s+(\d+)/.exec(Deno.readTextFileSync(`/proc/${child.pid}/status`));
  writer.releaseLock();
  await finish(child);
  const seconds = Number(((performance.now() - began) / 1000).toFixed(1));
  return { seconds, "peak MB": Math.round(peakKb / 1000) };
}
if (Deno.build.os === "linux") {
  console.log("hookkit truncate on 1 GB (target: under 100 MB)");
  console.table({ ASCII: await stream(LINES.ASCII, 1000), CJK: await stream(LINES.CJK, 1000) });
}

const SESSIONS = { "Claude Code": claudeSession, pi: (sizes) => piSession(exchanges(sizes)) };
const recoveries = {};
for (const [name, sessionOf] of Object.entries(SESSIONS)) {
  for (const results of [2_000, 8_000, 32_000]) {
    const path = world.write(
      `${name}/${results}/s.jsonl`,
      jsonl(sessionOf(Array(results).fill(3_000))),
    );
    const MB = Math.round(Deno.statSync(path).size / 1e6);
    const began = performance.now();
    // The window has room for a notice in place of each result.
    const args = ["recover", path, `--context-window=${results * 100}`];
    const { code, stderr, peakMb } = await (CAN_MEASURE ? world.measure : world.hookkit)(args);
    if (code !== 0) throw new Error(stderr);
    const ms = Math.round(performance.now() - began);
    recoveries[`${name}, ${results} results`] = {
      MB,
      ms,
      "ms per MB": Math.round(ms / MB),
      peakMb,
    };
  }
}
console.log("hookkit recover (target: linear)");
console.table(recoveries);
