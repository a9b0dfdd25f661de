import { assert } from "@std/assert";
import { FEATURE_TITLES } from "../../hooks/install/feature_titles.ts";
import { ALWAYS, FEATURES } from "../../lib/core/features.ts";

const TITLES = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  openclaw: "OpenClaw",
};

Deno.test("the table in docs/hosts.md is the feature table", () => {
  const hosts = Object.entries(FEATURES).filter(([, has]) => Object.keys(has).length > 0);
  const features = Object.keys(Object.assign({}, FEATURE_TITLES, ...hosts.map(([, has]) => has)));
  const cell = (first) => first === ALWAYS ? "yes" : first ? `from ${first}` : "no";
  const table = [
    ["Feature", "Name", ...hosts.map(([host]) => TITLES[host])],
    ["-", "-", ...hosts.map(() => "-")],
    ...features.map((
      name,
    ) => [FEATURE_TITLES[name], `\`${name}\``, ...hosts.map(([, has]) => cell(has[name]))]),
  ].map((row) => `| ${row.join(" | ")} |\n`).join("");

  const page = Deno.readTextFileSync(new URL("../../docs/hosts.md", import.meta.url));
  const unpadded = page.replace(/ +/g, " ").replace(/-+/g, "-");
  assert(unpadded.includes(`\n\n${table}\n`), `Paste this there, then run deno fmt:\n\n${table}`);
});
