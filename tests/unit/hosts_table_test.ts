import { assert } from "@std/assert";
import { ALWAYS, FEATURES } from "../../lib/core/features.ts";

const TITLES = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  openclaw: "OpenClaw",
};
const MEANINGS = {
  addContext: "Wind-down notes",
  contextBeforeTool: "A note before a tool runs",
  stopBeforeTool: "A stop before a tool runs",
  refuseDispatch: "Refuse a new subagent",
  refusePrompt: "Refuse a prompt",
  stopAgent: "Stop an agent at the ceiling",
  withholdResult: "Withhold results instead",
  stopContext: "Remind in the same turn",
  subagentStopContext: "Opt-in subagent feedback",
  replaceResult: "Truncate tool results",
  backgroundDispatch: "Background subagents by default",
  inProcess: "Run in process",
  maskStored: "Mask stored prompts",
};

Deno.test("the table in docs/hosts.md is the feature table", () => {
  const hosts = Object.entries(FEATURES).filter(([, has]) => Object.keys(has).length > 0);
  const features = Object.keys(Object.assign({}, MEANINGS, ...hosts.map(([, has]) => has)));
  const cell = (first) => first === ALWAYS ? "yes" : first ? `from ${first}` : "no";
  const table = [
    ["Feature", "Name", ...hosts.map(([host]) => TITLES[host])],
    ["-", "-", ...hosts.map(() => "-")],
    ...features.map((
      name,
    ) => [MEANINGS[name], `\`${name}\``, ...hosts.map(([, has]) => cell(has[name]))]),
  ].map((row) => `| ${row.join(" | ")} |\n`).join("");

  const page = Deno.readTextFileSync(new URL("../../docs/hosts.md", import.meta.url));
  const unpadded = page.replace(/ +/g, " ").replace(/-+/g, "-");
  assert(unpadded.includes(`\n\n${table}\n`), `Paste this there, then run deno fmt:\n\n${table}`);
});
