import { assert, assertEquals, assertRejects, assertStrictEquals } from "@std/assert";
import { hasOversizedToolResults, planRecovery, withOverflowRecovery } from "../../mod.ts";
import { call, exchanges, piSession, result, rows, user } from "../rig/sessions.ts";

const HUGE = [user("go"), call("big"), result("big", rows(900_000))];

const SESSIONS = [
  ["one huge result", HUGE, 1],
  ["three results too big only together", exchanges([230_000, 230_000, 500, 230_000]), 3],
  ["results that crowd a long talk", [user(rows(500_000)), ...exchanges([200_000])], 1],
  ["dense text", [result("c", "漢".repeat(100_000))], 1],
  ["1,000 small blocks", [{
    ...result("c", ""),
    content: Array(1_000).fill({ type: "text", text: rows(1_000) }),
  }], 1],
  ["3,000 small results", exchanges(Array(3_000).fill(400)), 3_000],
  ["dense results shorter than a notice", Array(3_000).fill(result("c", "漢".repeat(70))), 0],
  ["results that fit", exchanges([200_000, 100_000]), 0],
  ["an image", [{ ...result("c", ""), content: [{ type: "image", data: rows(900_000) }] }], 0],
];
for (const [what, messages, shortened] of SESSIONS) {
  Deno.test(`recovery of ${what} shortens ${shortened}, and then has no more to do`, () => {
    const session = piSession(messages);
    const plan = planRecovery(session, { contextWindowTokens: 200_000 });
    assertEquals(hasOversizedToolResults(messages), shortened > 0);
    assertEquals(plan?.results ?? 0, shortened);
    if (plan === undefined) return;
    assert(plan.charsAfter <= 600_000 && plan.charsAfter < plan.charsBefore);
    assertEquals(planRecovery([...session, ...plan.entries]), undefined);
    assertEquals(session, piSession(messages));
  });
}

const answered = (input, model) => ({ role: "assistant", content: [], model, usage: { input } });
const writing = (chars) => ({
  role: "assistant",
  content: [{ type: "toolCall", id: "w", name: "write", arguments: { text: rows(chars) } }],
});
const picture = (chars = 100) => ({
  role: "user",
  content: [{ type: "image", data: rows(chars) }],
});
const three = exchanges([100_000, 100_000, 100_000]);

// Each gives the results, inputs, images and pastes that are shortened.
for (
  const [what, messages, expected, fits = true] of [
    ["a huge paste", [user(rows(1_200_000)), ...exchanges([5_000])], [0, 0, 0, 1]],
    ["results, where they are enough", [user(rows(200_000)), writing(200_000), ...three], [
      3,
      0,
      0,
      0,
    ]],
    ["inputs before a paste", [user(rows(200_000)), writing(900_000)], [0, 1, 0, 0]],
    ["many images", [user(rows(3_000)), ...Array(100).fill(picture())], [0, 0, 13, 0]],
    ["images of too many bytes", Array(7).fill(picture(5_000_000)), [0, 0, 3, 0]],
    ["usage above the estimate", [...three, answered(175_000)], [3, 0, 0, 0]],
    ["usage that no text explains", [...three, answered(650_000)], [3, 0, 0, 0], false],
  ]
) {
  Deno.test(`recovery shortens in order and as far as needed: ${what}`, () => {
    const [session, options] = [piSession(messages), { contextWindowTokens: 200_000 }];
    const plan = planRecovery(session, options);
    assertEquals([plan.results, plan.inputs, plan.images, plan.pastes, plan.fits], [
      ...expected,
      fits,
    ]);
    assertEquals(planRecovery([...session, ...plan.entries], options), undefined);
  });
}

Deno.test("the window is that of the session's model, or what a request showed", () => {
  const refused = { role: "assistant", errorMessage: "too long: 80000 tokens > 50000 maximum" };
  const windowAfter = (last) => planRecovery(piSession([...HUGE, last])).contextWindowTokens;
  const lasts = [
    answered(9, "claude-haiku-4-5"),
    answered(9, "claude-opus-5-6"),
    answered(300_000, "claude-opus-4-6"),
    refused,
  ];
  assertEquals(lasts.map(windowAfter), [200_000, 1e6, 1e6, 50_000]);
});

Deno.test("entries that point into the copied part point to the copy", () => {
  const { entries } = planRecovery(piSession([
    ...HUGE,
    { type: "label", targetId: "e2", label: "big" },
    { type: "branch_summary", fromId: "e2", summary: "tried", timestamp: "then" },
    { type: "compaction", firstKeptEntryId: "e2", summary: "so far" },
    { type: "label", targetId: "e0", label: "start" },
  ]));
  const [copy, label, summary, compaction, earlier] = entries;
  assertEquals(
    [label.targetId, summary.fromId, compaction.firstKeptEntryId],
    Array(3).fill(copy.id),
  );
  assertEquals([earlier.targetId, summary.timestamp], ["e0", "then"]);
  assertEquals(entries.map((e) => e.parentId), ["e1", ...entries.slice(0, -1).map((e) => e.id)]);
});

const NOT_SENT = [
  ["compacted away", [user("next"), { type: "compaction", firstKeptEntryId: "e3" }]],
  ["on another branch", [{ type: "message", parentId: "e0", message: user("instead") }]],
  ["left by a move of the leaf", [{ type: "leaf", targetId: "e0" }]],
  ["behind a cycle", [{ type: "custom", parentId: "e3" }]],
];
for (const [where, after] of NOT_SENT) {
  Deno.test(`a huge result ${where} needs no recovery`, () => {
    assertEquals(planRecovery(piSession([...HUGE, ...after])), undefined);
  });
}

const overflow = () => new Error("prompt is too long: 250000 tokens > 200000 maximum");
const broken = () => Promise.reject(new Error("cannot summarize"));

/** `failures` is what each send throws, until they run out. */
function host(messages, failures, compact) {
  const steps = [];
  const step = (name, value) => (steps.push(name), value);
  const send = () => failures.length > 0 ? Promise.reject(failures.shift()) : "answer";
  const outcome = withOverflowRecovery(() => step("send", send()), {
    compact: () => step("compact", compact()),
    entries: () => piSession(messages),
    branch: () => step("branch"),
    onCompactError: () => step("report"),
  });
  return { steps, outcome };
}

const ANSWERED = [
  ["no overflow", 0, broken, "send"],
  ["a compaction that helps", 1, () => {}, "send compact send"],
  ["a compaction that declines", 1, () => false, "send compact branch send"],
  ["a compaction that throws", 1, broken, "send compact report branch send"],
  ["a compaction that is not enough", 2, () => true, "send compact send branch send"],
];
for (const [what, overflows, compact, expected] of ANSWERED) {
  Deno.test(`after ${what}: ${expected}`, async () => {
    const { steps, outcome } = host(HUGE, Array.from({ length: overflows }, overflow), compact);
    assertEquals([await outcome, steps.join(" ")], ["answer", expected]);
  });
}

const THROWN = [
  ["another error", HUGE, [new Error("rate limit: too many tokens")], 0, "send"],
  ["nothing oversized", [user("hi")], [{ code: "context_length_exceeded" }], 0, "send compact"],
  ["a failed retry", HUGE, [overflow(), overflow(), overflow()], 1, "send compact branch send"],
];
for (const [what, messages, failures, thrown, expected] of THROWN) {
  Deno.test(`with ${what} the error is thrown after: ${expected}`, async () => {
    const { steps, outcome } = host(messages, [...failures], () => false);
    assertStrictEquals(await assertRejects(() => outcome), failures[thrown]);
    assertEquals(steps.join(" "), expected);
  });
}

Deno.test("a host's methods are called on the host", async () => {
  const host = {
    isFull: true,
    isOverflow() {
      return this.isFull;
    },
    compact() {
      this.isFull = false;
    },
    entries: () => [],
  };
  const send = () => host.isFull ? Promise.reject(new Error("full")) : "answer";
  assertEquals(await withOverflowRecovery(send, host), "answer");
});
