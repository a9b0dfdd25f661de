// Writes the hooks of the plugin that `claude plugin install` adds. The checkout is that plugin.
import { shellEntries } from "../hooks/hosts/claude/install.ts";
import { jsonText } from "../hooks/install/plugin.ts";
import { shellQuote } from "../hooks/install/shells.ts";
import { ROOT } from "./shell.ts";

export const HOOKS_FILE = `${ROOT}/.claude-plugin/hooks.json`;

const ADVICE = "hookkit: Nothing is guarded until you add the program: npm install -g @hookkit/cli";
const MISSING =
  '! { PATH="$PATH:${HOOKKIT_BIN_DIR:-$HOME/.local/bin}"; command -v hookkit >/dev/null; }';
const ADVISE = `{ ${MISSING} && echo ${shellQuote(JSON.stringify({ systemMessage: ADVICE }))}; }`;

/** The same events as an install hooks, for the versions and moments that the module cannot serve. */
export function marketplaceHooks(): string {
  const [silent, advising] = [MISSING, ADVISE].map((test) =>
    shellEntries("hookkit", "plugin", [test])
  );
  const hooks: Record<string, unknown[]> = {};
  silent.forEach(({ path: [, event], value }, index) =>
    (hooks[String(event)] ??= []).push(event === "SessionStart" ? advising[index].value : value)
  );
  return jsonText({
    modules: ["../hooks/hosts/claude/plugin/module.ts"],
    hooks,
  });
}

if (import.meta.main) await Deno.writeTextFile(HOOKS_FILE, marketplaceHooks());
