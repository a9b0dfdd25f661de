import { assertEquals } from "@std/assert";
import { claudeInstaller, EVENTS } from "../../hooks/hosts/claude/install.ts";
import { calledProgram, commandsOf } from "../../hooks/install/command_hooks.ts";
import { resolvePath } from "../../lib/paths.ts";
import { documentedConfigs } from "../rig/install.ts";

const COMMANDS = [
  ["hookkit hook --host claude", "hookkit"],
  ["'/My Tools/it'\\''s/hookkit' hook --host claude || true", "/My Tools/it's/hookkit"],
  ['[ a = b ] || exec "$HOME/bin/hookkit" hook --host claude', "$HOME/bin/hookkit"],
  ["'C:\\Users\\me\\hookkit.exe' hook --host claude", "C:\\Users\\me\\hookkit.exe"],
  ["/opt/hookkit/notify hook --host claude", undefined],
  ["/opt/hookkit-extras/run.sh", undefined],
  ["notify-send done; hookkit hook --host claude", undefined],
  ["hookkit hook --host claude | tee log", undefined],
  ["hookkit hook --host codex", undefined],
  ["hookkit budget status --check", undefined],
];

for (const [command, program] of COMMANDS) {
  Deno.test(`${program ? "ours" : "not ours"}: ${command}`, () => {
    assertEquals(calledProgram("claude", command), program);
  });
}

Deno.test("a Windows path is written as Git Bash reads it", () => {
  const executable = resolvePath("C:\\work", "C:\\Users\\me\\hookkit.exe");
  const [first] = claudeInstaller.wantedEntries({ scope: "user", executable }, {});
  assertEquals(commandsOf(first), ["exec 'C:/Users/me/hookkit.exe' hook --host claude"]);
});

Deno.test("the hand-written config in the docs hooks every event", () => {
  const hooks = [{ type: "command", command: "exec hookkit hook --host claude", timeout: 60 }];
  const groups = EVENTS.map(({ name, matcher }) => [name, [{ ...matcher && { matcher }, hooks }]]);
  assertEquals(documentedConfigs().byHand, { hooks: Object.fromEntries(groups) });
});

Deno.test("the team config in the docs is the one that doctor expects", () => {
  const groups = claudeInstaller.team.entries.map(({ path, value }) => [path[1], [value]]);
  const expected = JSON.parse(JSON.stringify({ hooks: Object.fromEntries(groups) }));
  assertEquals(documentedConfigs().team, expected);
});
