// Runs a bundle in a scratch folder, to learn which of its functions a usual run calls.
import { execFileSync } from "node:child_process";
import type { Coverage } from "./defer.ts";

const CONFIG = {
  budget: { tokens: "1m" },
  sentinels: { notes: { setOn: { command: "go" }, clearOn: { write: "docs/**" }, remind: "Do." } },
};

/** Only the turn is recorded, since a session starts but once. */
const OPENING = ["SessionStart", "UserPromptSubmit"];
const TURN = ["UserPromptSubmit", "PostToolBatch", "Stop"];

type Run = (args: string[], input?: string) => Coverage;

function onStage<T>(source: string, play: (run: Run, folder: string) => T): T {
  const folder = Deno.makeTempDirSync();
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !/^(HOOKKIT|CLAUDE)_/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    AI_AGENT: "claude-code_2-1-358_harness",
    APPDATA: folder,
    XDG_CONFIG_HOME: folder,
    HOOKKIT_STATE_DIR: folder,
    DENO_DIR: folder,
  };
  try {
    Deno.writeTextFileSync(`${folder}/program.js`, source);
    return play((args, input) => {
      const out = Deno.makeTempDirSync({ dir: folder });
      const flags = ["-A", "--no-config", `--coverage=${out}`];
      execFileSync(Deno.execPath(), ["run", ...flags, "program.js", ...args], {
        cwd: folder,
        env,
        input,
      });
      const [{ name }] = Deno.readDirSync(out);
      return JSON.parse(Deno.readTextFileSync(`${out}/${name}`));
    }, folder);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

/** Only loads a module. */
export function rehearseLoading(source: string): Coverage[] {
  return onStage(source, (run) => [run([])]);
}

/** Plays one turn of Claude Code, under a budget and a sentinel rule. */
export function rehearseTurn(source: string): Coverage[] {
  return onStage(source, (run, cwd) => {
    Deno.writeTextFileSync(`${cwd}/.hookkit.jsonc`, JSON.stringify(CONFIG));
    const session = { session_id: "rehearsal", cwd, transcript_path: `${cwd}/rehearsal.jsonl` };
    return [...OPENING, ...TURN].map((hook_event_name, index) => {
      const message = { id: `m${index}`, usage: { input_tokens: 1 } };
      const row = `${JSON.stringify({ type: "assistant", message })}\n`;
      Deno.writeTextFileSync(session.transcript_path, row, { append: true });
      return run(["hook", "--host", "claude"], JSON.stringify({ hook_event_name, ...session }));
    }).slice(OPENING.length);
  });
}
