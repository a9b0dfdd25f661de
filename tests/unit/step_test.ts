import { assert, assertEquals } from "@std/assert";
import { runHooks } from "../../lib/core/hook.ts";
import { BUILT_IN_HOOKS } from "../../lib/hooks.ts";
import { decideTruncation } from "../../lib/truncate/decide.ts";
import { costOfTexts } from "../../lib/truncate/limit.ts";
import { afterResult, roomForResult } from "../../lib/truncate/step.ts";
import { DEFAULT_CONFIG, truncateStepResults } from "../../mod.ts";

const SETTINGS = { maxChars: 400_000, contextShare: 0.3 };

/** Gives the results to a hook one by one, and returns what the model gets. */
function oneByOne(texts, step) {
  return texts.map((text) => {
    const result = { kind: "other", texts: [text] };
    const cut = decideTruncation(result, { ...SETTINGS, atMost: roomForResult(step) });
    step = afterResult(step, result, cut?.texts);
    return cut?.texts[0] ?? text;
  });
}

const ROUTES = {
  "one by one, their number known": (texts, contextTokens) =>
    oneByOne(texts, { contextTokens, calls: texts.length }),
  "one by one, their number unknown": (texts, contextTokens) => oneByOne(texts, { contextTokens }),
  "all at once": (texts, contextTokens) =>
    truncateStepResults(texts.map((content) => ({ content })), { contextTokens }).map((
      { content },
    ) => content),
};

for (const [route, share] of Object.entries(ROUTES)) {
  Deno.test(`large results fit what is left of the window, ${route}`, () => {
    for (const line of ["a line of code\n", "漢字の行\n"]) {
      for (const count of [2, 11, 40]) {
        for (const contextTokens of [20_000, 154_000, 180_000]) {
          const small = "s".repeat(900);
          const given = share([...Array(count).fill(line.repeat(6_000)), small], contextTokens);
          const tokens = contextTokens + costOfTexts(given) / 4;
          assert(tokens <= 193_000, `${count} at ${contextTokens}: ${tokens}`);
          assertEquals(given.at(-1), small);
        }
      }
    }
  });

  Deno.test(`with room to spare nothing changes, and a full window gives 8,000, ${route}`, () => {
    const texts = [85_000, 85_000, ...Array(10).fill(3_000)].map((size) => "x".repeat(size));
    assertEquals(share(texts, 40_000), texts);
    assertEquals(share(["x".repeat(7_990)], 199_000)[0].length, 7_990);
  });
}

Deno.test("the notices lead to the end of a file whose later lines are short", () => {
  const lines = Array.from(
    { length: 9_000 },
    (_, at) => at % 97 ? `${at}`.padEnd(at < 2_000 ? 90 : 1, ".") : "",
  );
  const seen = [];
  for (let [offset, limit, offered] = [1, 1_000, []]; offset;) {
    const page = lines.slice(offset - 1, offset - 1 + limit);
    const linesAfter = lines.length - (offset - 1) - page.length;
    const result = { kind: "read", texts: [page.join("\n")], firstLine: offset, linesAfter };
    const cut = decideTruncation(result, { ...SETTINGS, maxChars: 30_000, offered });
    seen.push(...cut ? cut.texts[0].split("\n").slice(0, -1) : page);
    [offset, limit] = /offset=(\d+) limit=(\d+)/.exec(cut?.texts[0])?.slice(1).map(Number) ?? [];
    offered = [cut?.readOnAt];
  }
  assertEquals(seen, lines);
});

Deno.test("the budget forecasts from a result's size after the cut", () => {
  const output = { result: { kind: "other", texts: ["x".repeat(480_000)] } };
  const event = { kind: "tool", agent: "lead", output, tokens: 120_000 };
  const config = DEFAULT_CONFIG;
  const context = { now: 1, budgets: [], config, settings: config.budget, can: () => true };
  const { decision, states } = runHooks(BUILT_IN_HOOKS, [event], {}, context);
  assertEquals(states.budget.agents[0].unsent, Math.ceil(decision.output.texts[0].length / 4));
});
