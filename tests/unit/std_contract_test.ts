// What hookkit relies on in @std. It runs on the real packages and on their stand-ins alike.
import * as std from "@std/assert";
import { parseArgs } from "@std/cli/parse-args";
import { parse as parseJsonc } from "@std/jsonc";
import { format, greaterOrEqual, parse, tryParse } from "@std/semver";

const { assertEquals, assertThrows } = std;

Deno.test("semver reads a version, with a v or outer spaces", () => {
  for (const text of ["2.1.163", "v2.1.163", " 2.1.163 "]) {
    assertEquals(parse(text), { major: 2, minor: 1, patch: 163, prerelease: [], build: [] });
  }
  assertEquals(format(parse("1.2.3-beta.1+abc")), "1.2.3-beta.1+abc");
});

Deno.test("semver refuses what is not a whole version", () => {
  for (const text of ["", "2.1", "2.1.163 (Claude Code)"]) {
    assertThrows(() => parse(text), TypeError);
    assertEquals(tryParse(text), undefined);
  }
});

Deno.test("semver orders by number, with a prerelease below its release", () => {
  const cases = { "2.1.163": true, "2.1.1000": true, "2.1.99": false, "2.1.163-beta": false };
  for (const [text, expected] of Object.entries(cases)) {
    assertEquals(greaterOrEqual(parse(text), parse("2.1.163")), expected, text);
  }
});

Deno.test("jsonc allows comments and trailing commas, and keeps __proto__ a key", () => {
  assertEquals(parseJsonc('// a\r\n{ "a": [1, /* b */ null,], }'), { a: [1, null] });
  assertEquals(Object.keys(parseJsonc('{ "__proto__": { "a": 1 } }')), ["__proto__"]);
});

Deno.test("jsonc refuses empty text, comments alone, a BOM and broken JSON", () => {
  for (const text of ["", "// a", "\uFEFF{}", "{a: 1}", '{"a": 1', "{} {}", "[,]"]) {
    assertThrows(() => parseJsonc(text), SyntaxError);
  }
});

Deno.test("parseArgs keeps words as text only when asked to", () => {
  assertEquals(parseArgs(["1e6", "007"])._, [1e6, 7]);
  assertEquals(parseArgs(["1e6", "007", "--", "-x"], { string: ["_"] })._, ["1e6", "007", "-x"]);
});

Deno.test("parseArgs reads values and switches", () => {
  const cases = [
    [["--name", "007", "--json", "word"], { _: ["word"], name: "007", json: true }],
    [["--name=a=b"], { _: [], name: "a=b", json: false }],
    [["--name", "--json"], { _: [], name: "", json: true }],
  ];
  for (const [args, expected] of cases) {
    assertEquals(parseArgs(args, { string: ["name"], boolean: ["json"] }), expected);
  }
});

Deno.test("parseArgs reports words as well as unknown flags", () => {
  const seen = [];
  parseArgs(["word", "--json", "--buget", "-5"], {
    boolean: ["json"],
    unknown: (arg) => seen.push(arg),
  });
  assertEquals(seen, ["word", "--buget", "-5"]);
});

const throwing = () => {
  throw new RangeError("too big");
};
const rejecting = () => Promise.reject(new RangeError("too big"));

// The arguments with which each assertion holds, then those with which it fails.
const ASSERTIONS = {
  assert: [[[1]], [[0], [""]]],
  assertEquals: [
    [[{ a: [NaN] }, { a: [NaN] }], [new Set([1, 2]), new Set([2, 1])], [0, -0]],
    [[1, "1"], [{ a: undefined }, {}], [[1], [1, 2]], [null, undefined]],
  ],
  assertNotEquals: [[[{ a: 1 }, { a: 2 }]], [[{ a: 1 }, { a: 1 }]]],
  assertStrictEquals: [[[NaN, NaN]], [[{}, {}]]],
  assertMatch: [[["abc", /b/]], [["abc", /^b/]]],
  assertStringIncludes: [[["abc", "b"]], [["abc", "B"]]],
  assertObjectMatch: [
    [[{ a: { b: 1, c: 2 }, d: 3 }, { a: { b: 1 } }], [{ a: [{ b: 1, c: 2 }, 3] }, {
      a: [{ b: 1 }],
    }]],
    [[{ a: 1 }, { a: 2 }], [{ a: 1 }, { a: 1, b: undefined }], [{ a: [1] }, { a: [1, 2] }]],
  ],
  assertThrows: [
    [[throwing], [throwing, "a note"], [throwing, RangeError, "big"]],
    [[() => {}], [throwing, TypeError], [throwing, RangeError, "small"]],
  ],
  assertRejects: [
    [[rejecting], [rejecting, RangeError, "big"]],
    [[() => Promise.resolve()], [throwing], [rejecting, TypeError], [rejecting, Error, "small"]],
  ],
};

for (const [name, [holding, failing]] of Object.entries(ASSERTIONS)) {
  Deno.test(`${name} holds and fails when it should`, async () => {
    for (const args of holding) await std[name](...args);
    for (const args of failing) {
      const held = await Promise.try(std[name], ...args).then(() => true, () => false);
      if (held) throw new Error(`${name} held for ${Deno.inspect(args)}`);
    }
  });
}

Deno.test("assertThrows and assertRejects give the error", async () => {
  assertEquals(assertThrows(throwing, RangeError).message, "too big");
  assertEquals((await std.assertRejects(rejecting, RangeError)).message, "too big");
});
