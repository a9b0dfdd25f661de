import { assertEquals } from "@std/assert";
import { claudeInstaller } from "../../hooks/hosts/claude/install.ts";
import { codexInstaller } from "../../hooks/hosts/codex/install.ts";
import { geminiInstaller } from "../../hooks/hosts/gemini/install.ts";
import { calledProgram, handlersOf } from "../../hooks/install/command_hooks.ts";
import { resolvePath, samePath } from "../../lib/paths.ts";

const COMMANDS = [
  ["hookkit hook --host claude", "hookkit"],
  ["'/My Tools/it'\\''s/hookkit' hook --host claude || true", "/My Tools/it's/hookkit"],
  ['[ a = b ] || exec "$HOME/bin/hookkit" hook --host claude', "$HOME/bin/hookkit"],
  ["'C:\\Users\\me\\hookkit.exe' hook --host claude", "C:\\Users\\me\\hookkit.exe"],
  ["exec hookkit hook --host claude --scope team", "hookkit"],
  ["& 'C:/it''s/hookkit.exe' hook --host claude --scope user; exit 0", "C:/it's/hookkit.exe"],
  ["& 'C:/a.exe'; & 'C:/hookkit.exe' hook --host claude", undefined],
  ["/opt/hookkit/notify hook --host claude", undefined],
  ["/opt/hookkit-extras/run.sh", undefined],
  ["notify-send done; hookkit hook --host claude", undefined],
  ["hookkit hook --host claude | tee log", undefined],
  ["hookkit hook --host codex", undefined],
  ["hookkit budget status --check", undefined],
];

for (const [command, program] of COMMANDS) {
  Deno.test(`${program ? "ours" : "not ours"}: ${command}`, () => {
    assertEquals(calledProgram("claude", { command }), program);
  });
}

const firstHandler = (installer, executable, shell) =>
  handlersOf(installer.wantedEntries({ scope: "user", executable, shell }, {})[0])[0];

const PROGRAM = resolvePath("C:\\work", "C:\\Users\\me\\hookkit.exe");
const FORMS = [
  [claudeInstaller, "posix", { command: "exec 'C:/Users/me/hookkit.exe' hook --host claude" }],
  [claudeInstaller, "powershell", {
    command: "C:/Users/me/hookkit.exe",
    args: ["hook", "--host", "claude", "--scope", "user"],
  }],
  // Codex asks for approval again if this changes by a byte.
  [codexInstaller, "posix", { command: "exec 'C:/Users/me/hookkit.exe' hook --host codex" }],
  [codexInstaller, "powershell", {
    command: "& 'C:/Users/me/hookkit.exe' hook --host codex --scope user",
  }],
  [geminiInstaller, "powershell", {
    command: "& 'C:/Users/me/hookkit.exe' hook --host gemini --scope user; exit 0",
  }],
];

for (const [installer, shell, expected] of FORMS) {
  Deno.test(`${installer.title}'s hook where the shell is ${shell} is written, and known again`, () => {
    assertEquals(firstHandler(installer, PROGRAM, shell), expected);
    const odd = "C:/l'été ’ $HOME (x) `n; & $/hookkit.exe";
    assertEquals(calledProgram(installer.host, firstHandler(installer, odd, shell)), odd);
  });
}

Deno.test("paths differ by case only where the system says so", () => {
  assertEquals(samePath(PROGRAM, "c:/users/ME/Hookkit.EXE"), true);
  assertEquals(samePath("/home/me/hookkit", "/home/ME/hookkit"), false);
  assertEquals(samePath("C:/Users", "C:/Users/me"), false);
});
