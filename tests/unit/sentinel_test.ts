import { assertEquals } from "@std/assert";
import { triggers } from "../../lib/sentinels/rules.ts";
import { decideReminder } from "../../mod.ts";

const tool = (call) => ({ kind: "tool", call: { tool: "any", ...call } });
const EVENTS = {
  set: tool({ write: ["src/a.ts"] }),
  clear: tool({ write: ["docs/a.md"] }),
  work: { kind: "step" },
  prompt: { kind: "prompt", human: true },
  woken: { kind: "prompt", human: false },
  stop: { kind: "stop", continued: false },
  early: { kind: "stop", continued: false, willWake: true },
  continued: { kind: "stop", continued: true },
  busy: { kind: "stop", continued: false, running: { workers: ["w"], workflows: 0 } },
};

// Events come a minute apart, and a `!` marks those that bring a reminder.
for (
  const [name, story, rule = {}, canContinue = true] of [
    ["stop after stop with work between", "set stop! work stop work stop"],
    ["a question, then the real ending", "set stop! prompt work stop!"],
    ["a prompt with no work after it", "set stop! prompt stop"],
    ["a wake-up is not a prompt", "set stop! woken work stop"],
    ["setting it again in the same turn", "set stop! clear set work stop"],
    ["the last step was done", "set work clear stop"],
    ["another hook continued the turn", "set continued stop!"],
    ["a worker is still running", "set busy woken stop!"],
    ["a report is on its way", "set early woken early woken stop!"],
    ["a wake-up that never comes", "set early prompt!"],
    ["it is retired after maxReminders", "set stop! prompt work stop! prompt work stop"],
    ["staleAfter", "set stop stop!", { staleAfter: 120_000 }],
    ["expiresAfter", "set work stop", { expiresAfter: 120_000 }],
    ["a host that cannot continue", "set stop prompt! stop prompt", {}, false],
  ]
) {
  Deno.test(`reminders: ${name}`, () => {
    const rules = [{
      name: "notes",
      remind: "Write.",
      setOn: { write: ["**"] },
      clearOn: { write: ["docs/**"] },
      ...rule,
    }];
    let sentinels = { set: [] };
    const told = story.replaceAll("!", "").split(" ").map((word, minute) => {
      const context = {
        now: minute * 60_000,
        rules,
        can: () => canContinue,
        willWake: EVENTS[word].willWake,
      };
      const decision = decideReminder({ agent: "lead", ...EVENTS[word] }, sentinels, context);
      sentinels = decision.sentinels;
      return word + "!".repeat(decision.actions.length);
    });
    assertEquals(told.join(" "), story);
  });
}

for (
  const [kind, pattern, subject, expected] of [
    ["write", "docs/**", "docs/a/b.md", true],
    ["write", "docs/*", "docs/a/b.md", false],
    ["write", "./docs/", "docs/a.md", true],
    ["write", "**/*.{md,txt}", "a.txt", true],
    ["write", "a.md", "abmd", false],
    ["shell", "git commit*", "git add src/a.ts && git commit -m x", true],
    ["shell", "git commit*", "echo git commit", false],
    ["shell", `${"*a".repeat(40)}b`, "a".repeat(10_000), false],
    ...[
      "CI=1 npm test",
      "timeout -k 5 60 npm test",
      "sudo -u me env A='b c' nice -n 5 npm test 2>&1 | tail",
      "(cd app && npm  test)",
      "bash -lc 'cd app; npm test'",
      "if npm test; then echo ok; fi",
      "out=$(npm test)",
      "cat <<E\nit's text\nE\nnpm \\\n test",
    ].map((line) => ["shell", "npm test*", line, true]),
    ...[
      'git commit -m "fix; npm test passes"',
      "echo 'a && npm test'",
      "cat > notes <<'E'\nnpm test\nE",
      "ls # then; npm test",
      "command -v npm test",
    ].map((line) => ["shell", "npm test*", line, false]),
    ["command", "implement", "team:implement", true],
    ["command", "/implement", "implement", true],
    ["tool", "mcp__notes__*", "mcp__notes__add", true],
    ["agent", "review?r", "reviewer", true],
  ]
) {
  Deno.test(`${kind} ${pattern.slice(0, 20)} on ${subject.slice(0, 40)} is ${expected}`, () => {
    const event = tool({ [kind]: kind === "write" ? [subject] : subject });
    assertEquals(triggers({ [kind]: [pattern] }, event), expected);
  });
}

for (
  const [shell, expected] of [
    ["sed -i 's/a/b/' src/a.ts", true],
    ["sed -i.bak -e 's/a/b/' src/a.ts", true],
    ["echo x >>src/a.ts", true],
    ["cd src && echo x | tee -a a.ts", true],
    ["sed 's/a/b/' src/a.ts > /tmp/b 2>&1", false],
    ["echo '> src/a.ts' < src/b.ts", false],
  ]
) {
  Deno.test(`${shell} ${expected ? "writes" : "does not write"} in src/`, () => {
    assertEquals(triggers({ write: ["src/**"] }, tool({ shell })), expected);
  });
}

Deno.test("a write pattern starts from its config file's folder, and Windows ignores case", () => {
  const matches = (file, folders) =>
    triggers({ write: ["src/**"] }, tool({ write: [file] }), folders);
  assertEquals(matches("a.ts", { project: "/p/src", folder: "/p" }), true);
  assertEquals(matches("src/a.ts", { project: "/p/docs", folder: "/p" }), false);
  assertEquals(matches("c:\\P\\Src\\n.md", { project: "C:/p" }), true);
  assertEquals(matches("/P/src/n.md", { project: "/p" }), false);
});
