// What a hook call costs on each host under a budget, as a ratio to the same call on Claude Code.
import { chat, lines, rollout } from "../rig/transcripts.ts";
import { createWorld } from "../rig/world.ts";
import { median, timeOf } from "./timing.ts";

const ROUNDS = 101;
const HISTORY = 1000;
const filler = { type: "user", content: "x".repeat(2000) };

const HOSTS = {
  claude: {
    head: {},
    request: (id) => ({ type: "assistant", message: { id, usage: { input_tokens: 9 } } }),
    events: ["UserPromptSubmit", "PostToolBatch", "Stop", "SessionStart"],
  },
  codex: {
    head: rollout.head("session-1"),
    request: (id) => rollout.record(id, 9),
    events: ["UserPromptSubmit", "PostToolUse", "Stop", "SessionStart"],
  },
  gemini: {
    head: chat.head("session-1"),
    request: (id) => chat.response(id, { input: 9 }, ["glob", {}]),
    events: ["BeforeAgent", "AfterTool", "AfterAgent", "SessionStart"],
  },
};

using world = createWorld({ env: { HOOKKIT_BUDGET: "100m" } });

/** Gives a function that adds a request to the transcript, and times the installed command. */
async function prepare(host: string, { head, request, events }) {
  await world.ok(["install", "--host", host]);
  const file = `${world.home}/.${host}/${host === "codex" ? "hooks" : "settings"}.json`;
  const { hooks } = JSON.parse(world.read(file));
  const next = () => lines(filler, request(crypto.randomUUID()));
  const history = lines(head) + Array.from({ length: HISTORY }, next).join("");
  const transcript_path = world.write(`${host}/lead.jsonl`, history);
  return (index: number) => {
    const hook_event_name = events[index];
    Deno.writeTextFileSync(transcript_path, next(), { append: true });
    const common = { session_id: `session-${host}`, cwd: world.project, transcript_path };
    const payload = world.write("payload", { ...common, hook_event_name, tool_name: "glob" });
    const args = ["-c", `exec <'${payload}'; ${hooks[hook_event_name][0].hooks[0].command}`];
    const command = new Deno.Command(`${world.bin}/bash`, { args, env: world.env, clearEnv: true });
    return timeOf(() => {
      const reply = new TextDecoder().decode(command.outputSync().stdout);
      if (reply !== "{}\n") throw new Error(`${host} answered ${reply}`);
    });
  };
}

const timers = [];
for (const [host, dialect] of Object.entries(HOSTS)) timers.push(await prepare(host, dialect));

console.table(Object.fromEntries(
  ["a prompt", "a step", "a stop", "a session's start"].map((name, index) => {
    const rounds = Array.from({ length: ROUNDS }, () => timers.map((time) => time(index)));
    const ratio = (host) => median(rounds.map((times) => times[host] / times[0])).toFixed(2);
    return [name, { Codex: ratio(1), "Gemini CLI": ratio(2) }];
  }),
));
