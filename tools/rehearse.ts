// Runs a bundle in a scratch folder, to learn which of its functions a usual run calls.
import { existsSync } from "node:fs";
import type { Coverage } from "./defer.ts";

const CONFIG = {
  budget: { tokens: "1m" },
  sentinels: { notes: { setOn: { command: "go" }, clearOn: { write: "docs/**" }, remind: "Do." } },
};

/** Only the turn is recorded, since a session starts but once. */
const OPENING = ["SessionStart", "UserPromptSubmit"];
const TURN = ["UserPromptSubmit", "PostToolBatch", "Stop"];

async function onStage<T>(source: string, play: (folder: string) => Promise<T>): Promise<T> {
  const folder = await Deno.makeTempDir();
  try {
    await Deno.writeTextFile(`${folder}/program.js`, source);
    return await play(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

async function record(cwd: string, args: string[] = [], input = ""): Promise<Coverage> {
  const out = await Deno.makeTempDir({ dir: cwd });
  const folders = { APPDATA: cwd, XDG_CONFIG_HOME: cwd, HOOKKIT_STATE_DIR: cwd, DENO_DIR: cwd };
  // Windows cannot start a program without its own folder.
  const SystemRoot = Deno.env.get("SystemRoot") ?? "";
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--no-config", `--coverage=${out}`, "program.js", ...args],
    cwd,
    clearEnv: true,
    env: { ...folders, SystemRoot, DENO_NO_UPDATE_CHECK: "1", AI_AGENT: "claude-code_2-1-358_" },
    stdin: "piped",
    stdout: "null",
  }).spawn();
  await new Blob([input]).stream().pipeTo(child.stdin);
  if (!(await child.status).success) throw new Error("Cannot build: the bundle does not run");
  const [{ name }] = Deno.readDirSync(out);
  return JSON.parse(await Deno.readTextFile(`${out}/${name}`));
}

/** Only loads a module. */
export function rehearseLoading(source: string): Promise<Coverage[]> {
  return onStage(source, async (folder) => [await record(folder)]);
}

/** Plays one turn of Claude Code, under a budget and a sentinel rule. */
export function rehearseTurn(source: string): Promise<Coverage[]> {
  return onStage(source, async (cwd) => {
    await Deno.writeTextFile(`${cwd}/.hookkit.jsonc`, JSON.stringify(CONFIG));
    const session = { session_id: "rehearsal", cwd, transcript_path: `${cwd}/rehearsal.jsonl` };
    const runs: Coverage[] = [];
    for (const hook_event_name of [...OPENING, ...TURN]) {
      const message = { id: `m${runs.length}`, usage: { input_tokens: 1 } };
      const row = `${JSON.stringify({ type: "assistant", message })}\n`;
      await Deno.writeTextFile(session.transcript_path, row, { append: true });
      const payload = JSON.stringify({ hook_event_name, ...session });
      runs.push(await record(cwd, ["hook", "--host", "claude"], payload));
    }
    // A hook exits 0 whatever fails.
    const faults = `${cwd}/hookkit/faults.jsonl`;
    if (existsSync(faults)) {
      throw new Error(`Cannot build: a rehearsed hook failed: ${await Deno.readTextFile(faults)}`);
    }
    return runs.slice(OPENING.length);
  });
}
