import { assert, assertEquals, assertMatch, assertThrows } from "@std/assert";
import schema from "../../docs/config.schema.json" with { type: "json" };
import { mergeConfig } from "../../lib/config/config.ts";
import { DEFAULT_CONFIG } from "../../lib/config/defaults.ts";
import { parseConfig } from "../../lib/config/parse_config.ts";
import { parentOf, resolvePath } from "../../lib/paths.ts";
import { parseCount, parseDuration } from "../../lib/quantity.ts";
import { supports } from "../../mod.ts";
import { jsonSchema } from "../../tools/schema.ts";
import { seeded } from "../rig/random.ts";

Deno.test("counts are read as people type them", () => {
  const typed = {
    "500k": 5e5,
    "2M": 2e6,
    "1.5m": 15e5,
    "1.1k": 1100,
    "1,000,000": 1e6,
    "1_000_000": 1e6,
    "1e6": 1e6,
    " 20 m": 2e7,
  };
  for (const [text, count] of Object.entries(typed)) assertEquals(parseCount(text), count);
  for (const text of ["1,5m", "1.000", "1.000.000"]) {
    assertThrows(() => parseCount(text), RangeError, "ambiguous");
  }
  for (const text of ["", "0", "-5", "1.5", "1,00", "0x10", "1e99", "5kk", "Infinity"]) {
    assertThrows(() => parseCount(text), RangeError, JSON.stringify(text));
  }
});

Deno.test("durations need a unit, and must end on a date", () => {
  assertEquals(["0s", "1.5h", "1h 30m", "2d"].map(parseDuration), [0, 54e5, 54e5, 1728e5]);
  for (const text of ["", "5", "h", "5x", "-1s", "999999999d"]) {
    assertThrows(() => parseDuration(text), RangeError);
  }
});

Deno.test("a random text is a whole count above zero, or is refused", () => {
  const { between, pick } = seeded(3);
  for (let round = 0; round < 20_000; round++) {
    const text = Array.from({ length: between(0, 9) }, () => pick([..."0019.,_ekm+- "])).join("");
    let count;
    try {
      count = parseCount(text);
    } catch (error) {
      assert(error instanceof RangeError, text);
      continue;
    }
    assert(Number.isSafeInteger(count) && count > 0, text);
  }
});

Deno.test("the gate compares versions as semver does", () => {
  const versions = {
    "2.1.163": true,
    "2.1.1000": true,
    "v3.0.0": true,
    "2.1.99": false,
    "2.1.163-beta": false,
    "new": false,
  };
  for (const [version, expected] of Object.entries(versions)) {
    assertEquals(supports("claude", "stopContext", version), expected, version);
  }
});

Deno.test("a file that is empty or all comments sets nothing", () => {
  for (const text of ["", " \r\n", "// later\n/* too */"]) {
    assertEquals(parseConfig(text), { settings: {}, problems: [] });
  }
});

for (
  const [config, problem] of [
    [{ buget: {} }, /^unknown key "buget"; did you mean "budget"\?$/],
    [{ budget: { tokens: "1,5m" } }, /^budget.tokens: .*ambiguous/],
    [{ budget: { windDownAt: 90 } }, /^budget.windDownAt: .* to 1, not 90/],
    [{ budget: [] }, /^budget: expected an object, not \[\]/],
    [{ budget: { constructor: 1 } }, /^unknown key "budget.constructor"/],
    [{ budget: { maxAgents: 1.5 } }, /^budget.maxAgents: expected a whole number/],
    [{ secrets: false }, /^secrets: expected "mask"/],
    [{ sentinels: { notes: {} } }, /^sentinels.notes: .*"remind"/],
    [{ sentinels: { a: { remind: "x", setOn: { tool: "{a,b}".repeat(99) } } } }, /alternatives/],
  ]
) {
  Deno.test(`a bad value is named, and the rest applies: ${problem.source}`, () => {
    const { settings, problems } = parseConfig(
      JSON.stringify({ ...config, truncate: { maxChars: "5k" } }),
    );
    assertEquals([problems.length, settings.truncate], [1, { maxChars: 5000 }]);
    assertMatch(problems[0], problem);
  });
}

for (
  const [name, user, project, expected] of [
    ["the project wins", { windDownAt: 0.5 }, { tokens: 9, windDownAt: 1 }, {
      tokens: 9,
      windDownAt: 1,
    }],
    ["the lower limit wins", { tokens: 5, maxAgents: 9 }, { tokens: 9, maxAgents: 2 }, {
      tokens: 5,
      maxAgents: 2,
    }],
    ["the user's keys stand", { tokens: 5, enforce: "advise" }, { enforce: "all" }, {
      tokens: 5,
      enforce: "advise",
    }],
    ["a project cannot loosen", { tokens: 5 }, {
      enforce: "advise",
      windDownAt: 1,
      weights: { input: 0 },
    }, { tokens: 5 }],
  ]
) {
  Deno.test(`merging budgets: ${name}`, () => {
    const { budget } = mergeConfig({ budget: user }, { budget: project });
    const wanted = { ...DEFAULT_CONFIG.budget, ...expected };
    for (const key of ["tokens", "maxAgents", "enforce", "windDownAt", "weights"]) {
      assertEquals(budget[key], wanted[key], key);
    }
  });
}

Deno.test("either file turns masking on, and neither turns it off", () => {
  const [on, off] = ["mask", "off"].map((secrets) =>
    parseConfig(JSON.stringify({ secrets })).settings
  );
  const merged = [[on, off], [off, on], [off, off]].map((files) => mergeConfig(...files).secrets);
  assertEquals(merged, ["mask", "mask", undefined]);
});

Deno.test("the schema and the manual's example have the keys that the parser knows", () => {
  const source = Deno.readTextFileSync(new URL("../../docs/configuration.md", import.meta.url));
  const { settings, problems } = parseConfig(
    source.match(/## All the keys[^]*?```jsonc\n([^]*?)```/)[1],
  );
  assertEquals(problems, []);
  const keys = (object) => Object.keys(object).filter((key) => key !== "name").sort();
  const { budget, truncate, sentinels } = schema.properties;
  assertEquals(keys(settings), keys(schema.properties));
  assertEquals(keys(settings.budget), keys(budget.properties));
  assertEquals(keys(settings.truncate), keys(truncate.properties));
  assertEquals(keys(settings.sentinels[0]), keys(sentinels.additionalProperties.properties));
});

Deno.test("every bad key of a section is named, and its good ones apply", () => {
  const { settings, problems } = parseConfig(JSON.stringify({
    truncate: { contextShare: 0.0002, maxchars: 1, share: 1, maxChars: 300 },
    sentinels: { a: { remind: "x", staleAfter: 5, setOn: { shell: "y", tool: [""] } }, b: null },
  }));
  const rule = { name: "a", remind: "x", setOn: { shell: ["y"] } };
  assertEquals(settings, { truncate: { maxChars: 300 }, sentinels: [rule] });
  assertEquals(problems.map((problem) => problem.match(/\w+(\.\w+)+/)[0]), [
    "truncate.contextShare",
    "truncate.maxchars",
    "truncate.share",
    "sentinels.a.staleAfter",
    "sentinels.a.setOn.tool",
    "sentinels.b",
  ]);
});

Deno.test("stray and no-break spaces in a pattern do not keep it from matching", () => {
  const rule = { remind: "x", setOn: { shell: " npm\u00a0test* " } };
  const { settings } = parseConfig(JSON.stringify({ sentinels: { rule } }));
  assertEquals(settings.sentinels[0].setOn.shell, ["npm test*"]);
});

Deno.test("the JSON Schema is what `deno task schema` writes", () => {
  assertEquals(schema, jsonSchema());
});

Deno.test("paths resolve alike on every system", () => {
  const cases = [
    ["/a/b", "../c/./d/", "/a/c/d"],
    ["/", "a", "/a"],
    ["/", "/", "/"],
    ["/a", "//b", "/b"],
    ["/home/CORP\\me", "\\x", "/home/CORP\\me/\\x"],
    ["c:\\work", "src\\a.ts", "C:/work/src/a.ts"],
    ["/", "D:\\x\\", "D:/x"],
    ["\\\\server\\share", "a", "//server/share/a"],
    ["//server/share", "a", "//server/share/a"],
  ];
  for (const [base, path, expected] of cases) assertEquals(resolvePath(base, path), expected);
  assertEquals(["/", "/a", "C:/a", "C:/"].map(parentOf), ["/", "/", "C:/", "C:/"]);
});
