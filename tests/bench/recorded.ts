// Transcripts that the real Claude Code wrote. That takes minutes, so they are kept in the cache.
import { cpSync, existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { cacheFolder } from "../../tools/cache.ts";
import { NEWEST, runClaude } from "../rig/claude.ts";
import { dispatch } from "../rig/fan_out.ts";
import { code } from "../rig/history.ts";
import { startModel } from "../rig/model.ts";
import { seeded } from "../rig/random.ts";
import { createWorld } from "../rig/world.ts";

const { between, fraction } = seeded(5);

export function megabytesIn(folder: string): number {
  return readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"))
    .reduce((sum, name) => sum + statSync(`${folder}/${name}`).size, 0) / 1e6;
}

/** A main agent and up to four subagents, who read files of 100 to 30,000 characters. */
async function recordSession(folder: string): Promise<void> {
  using world = createWorld();
  const subagents = Array.from({ length: between(0, 4) }, (_, index) => `w${index}`);
  const lengths = Object.fromEntries(["lead", ...subagents].map((name) => [name, between(5, 60)]));
  await using model = startModel(({ agent, number, text, news }) => {
    const cacheWrite = news.length >> 2;
    const cacheRead = (text.length >> 2) - cacheWrite;
    const usage = { input: between(1, 9), output: between(20, 900), cacheRead, cacheWrite };
    if (number >= lengths[agent]) return { usage };
    const file_path = world.write(`${agent}/${number}.ts`, code(100 * 300 ** fraction()));
    const call = fraction() < 0.5
      ? { name: "Read", input: { file_path } }
      : { name: "Bash", input: { command: `cat ${file_path}` } };
    const spawns = agent === "lead" && number === 2 ? dispatch("foreground", subagents) : [];
    return { usage, text: code(between(50, 600)), calls: [call, ...spawns] };
  });
  await runClaude(world, model, "Go.");
  cpSync(`${world.home}/.claude/projects`, folder, { recursive: true });
}

/** A folder of projects, as in `~/.claude`. */
export async function recordedProjects(megabytes: number): Promise<string> {
  const folder = `${cacheFolder()}/transcripts-${NEWEST}-${megabytes}mb`;
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  rmSync(partial, { recursive: true, force: true });
  console.error(`Recording ${megabytes} MB of sessions into ${folder}`);
  do await Promise.all([recordSession(partial), recordSession(partial)]); while (
    megabytesIn(partial) < megabytes
  );
  renameSync(partial, folder);
  return folder;
}
