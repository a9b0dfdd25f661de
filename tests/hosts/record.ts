// Records what each real host sends in one small session, for tests/unit/replay_test.ts.
// Run: deno run -A tools/script.ts tests/hosts/record.ts
import { EXECUTABLE } from "../../tools/build.ts";
import { ROOT } from "../../tools/shell.ts";
import { HOSTS } from "../../hooks/hosts/mod.ts";
import { claude, codex, type Driver, gemini } from "../rig/drivers.ts";
import { installCopy, replaceWithScript, tree } from "../rig/install.ts";
import { startModel, workerPrompt } from "../rig/model.ts";
import { setUpOpenClaw } from "../rig/openclaw.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";

const VARIABLES = ["AI_AGENT", "CLAUDE_CODE_SESSION_ATTENDED", "HOOKKIT_HOST_VERSION"];
const MAX_TEXT = 60;

const openclaw = {
  ...claude,
  transcripts: "none",
  shell: (command) => ({ name: "exec", input: { command } }),
  spawn: (name) => ({
    name: "tool_call",
    input: { id: "sessions_spawn", args: { task: workerPrompt(name) } },
  }),
  async run(world, host) {
    await using _ = await host.startGateway();
    await host.remote("session-1", "Go.");
    await until(() => world.read("../log").split('"agent_end"').length > 3);
  },
};

async function record(name: string, host: string, driver: Driver, keepsPlugin = false) {
  using world = createWorld();
  await using model = startModel(({ kind, agent, number, text }) => {
    if (kind !== "turn") return;
    const usage = { input: 100 + number, output: 30, cacheRead: 1000 * number };
    if (number === 1) return { usage, calls: [driver.shell(`echo ${agent}`)] };
    if (agent !== "lead") return { usage, ...driver.report("All found.") };
    if (number === 2) return { usage, calls: [driver.spawn("w1")] };
    return { usage, calls: driver.wait && !text.includes("All found.") ? [driver.wait] : [] };
  }, driver.protocol);

  const client = host === "openclaw" ? await setUpOpenClaw(world, model) : model;
  const program = await installCopy(world, "installed/hookkit", "--host", host);
  if (host === "claude" && !keepsPlugin) {
    Deno.removeSync(`${world.home}/.claude/skills`, { recursive: true });
  }
  const [log, transcripts] = [`${world.root}/log`, `${world.home}/${driver.transcripts}`];
  const env = `{${VARIABLES.map((name) => `\\"${name}\\":\\"$${name}\\"`)}}`;
  replaceWithScript(
    program,
    `note() { printf '%s\\n' "{\\"at\\":$(date +%s%3N),\\"env\\":${env},$1" >>${log}; }
if [ "$1" = serve ]; then
  while read -r line; do note "\${line#?}"; printf '%s\\n' "$line"; done | ${EXECUTABLE} "$@"
else
  input=$(cat); cp -r ${transcripts} ${log}.$$ 2>/dev/null || mkdir ${log}.$$
  note "\\"files\\":\\"${log}.$$\\",\\"payload\\":$input}"; printf %s "$input" | ${EXECUTABLE} "$@"
fi`,
  );
  await driver.run(world, client, "Go.");

  const markers = HOSTS[host].transcripts?.markers ?? [];
  const known = {};
  /** The whole rows that each transcript has gained, of those that hookkit reads. */
  function gained(folder: string) {
    return Object.fromEntries(
      tree(folder).filter((path) => path.endsWith(".jsonl")).flatMap((path) => {
        const lines = world.read(`${folder}/${path}`).split("\n").slice(0, -1)
          .filter((line, at) => at === 0 || markers.some((marker) => line.includes(marker)));
        const rows = lines.slice(known[path] ?? 0).map((line) => JSON.parse(line));
        known[path] = lines.length;
        return rows.length > 0 ? [[`${transcripts}/${path}`, rows]] : [];
      }),
    );
  }
  const calls = world.read(log).trim().split("\n").map((line) => JSON.parse(line))
    .map(({ files, ...call }) => ({ ...call, rows: files && gained(files) }));
  const shorten = (key: string, value) =>
    value === "" && VARIABLES.includes(key)
      ? undefined
      : typeof value === "string" && !value.startsWith(world.root)
      ? value.slice(0, MAX_TEXT)
      : value;
  const text = [{ host, spent: model.totals() }, ...calls]
    .map((line) => `${JSON.stringify(line, shorten)}\n`).join("")
    .replaceAll(world.root, "/world").replaceAll(world.root.replace(/\W/g, "-"), "-world");
  world.write(`${ROOT}/tests/fixtures/recorded/${name}.jsonl`, text);
}

await record("claude", "claude", claude);
await record("claude_in_process", "claude", claude, true);
await record("codex", "codex", codex("v2"));
await record("gemini", "gemini", gemini);
await record("openclaw", "openclaw", openclaw);
