import { assert, assertEquals, assertStrictEquals, assertThrows } from "@std/assert";
import { maxToolResultChars, truncateText, truncateToolResult } from "../../mod.ts";

const lines = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");
const result = (texts) => ({ content: texts.map((text) => ({ type: "text", text })) });
const textOf = ({ content }) => content.map((block) => block.text).join("");
const notices = (text) => text.match(/\[Truncated .*\]/g) ?? [];

Deno.test("the limit is a share of the window, up to 400,000 characters", () => {
  assertEquals([8e3, 32e3, 2e5, 1e6].map(maxToolResultChars), [9_600, 38_400, 240_000, 400_000]);
});

Deno.test("a limit under 200, or no number at all, is refused", () => {
  for (const options of [{ maxChars: 199 }, { maxChars: NaN }, { contextWindowTokens: 100 }]) {
    assertThrows(() => truncateText("", options), RangeError, "the least is 200");
  }
});

Deno.test("dense text gets less of the window, and all of maxChars", () => {
  const cases = [
    ["a", { contextWindowTokens: 200_000 }, 240_000],
    ["я", { contextWindowTokens: 200_000 }, 120_000],
    ["漢", { contextWindowTokens: 200_000 }, 60_000],
    ["ก", { contextWindowTokens: 1_000_000 }, 300_000],
    ["漢", { contextWindowTokens: 200_000, maxChars: 5_000 }, 5_000],
    ["漢", { maxChars: 400_000 }, 400_000],
  ];
  for (const [character, options, expected] of cases) {
    const { length } = truncateText(character.repeat(500_000), options).text;
    assert(Math.abs(length - expected) < 100, `${character}: ${length}`);
  }
});

Deno.test("an emoji that straddles the limit is kept or dropped whole", () => {
  for (const emoji of ["😀", "👨‍👩‍👧‍👦", "🇳🇴"]) {
    for (let maxChars = 300; maxChars < 330; maxChars++) {
      const { text } = truncateText(emoji.repeat(500), { maxChars, keep: "ends" });
      assertEquals(text.replaceAll(emoji, "").trim(), notices(text)[0]);
    }
  }
});

Deno.test("1,500 characters at a limit of 1,000 become at most 1,000", () => {
  const { text, truncated } = truncateText("x".repeat(1_500), { maxChars: 1_000 });
  assert(truncated && text.length <= 1_000 && text.length > 990);
});

Deno.test("the notice names the next line and the saved original", () => {
  assertEquals(notices(truncateText(lines(100), { maxChars: 200, savedAt: "/a/b" }).text), [
    "[Truncated at line 18: 665 of 792 characters omitted. Full text: /a/b]",
  ]);
});

Deno.test("a path too long for the limit gives way to plain advice", () => {
  const { text } = truncateText(lines(100), { maxChars: 200, savedAt: "/a".repeat(100) });
  assert(text.length <= 200 && text.includes("offset and limit"));
});

Deno.test("a log just over the limit keeps its last line whole", () => {
  const log = `${lines(200)}exit code 137`;
  for (let maxChars = log.length - 200; maxChars < log.length; maxChars++) {
    assert(truncateText(log, { maxChars, keep: "ends" }).text.endsWith("\nexit code 137"));
  }
});

Deno.test("a notice that is only quoted does not change the counts", () => {
  const quoting = lines(500) + truncateText(lines(9_000), { maxChars: 300 }).text;
  const [notice] = notices(truncateText(quoting, { maxChars: 1_000 }).text);
  assert(notice.includes(`of ${quoting.length.toLocaleString("en")} `), notice);
});

for (const [count, size] of [[1, 900_000], [300, 3_000], [1_000, 1_000], [1_000, 100]]) {
  for (const keep of ["head", "ends"]) {
    const original = result(Array(count).fill("#".repeat(size)));
    const once = truncateToolResult(original, { maxChars: 64_000, keep });

    Deno.test(`${count} blocks of ${size} fit 64,000, most of it content (${keep})`, () => {
      assert(textOf(once).length <= 64_000);
      assert(textOf(once).replace(/[^#]/g, "").length > 60_000);
    });

    Deno.test(`${count} blocks of ${size}, cut twice, count from the original (${keep})`, () => {
      const text = textOf(truncateToolResult(once, { maxChars: 16_000, keep }));
      assertEquals(notices(text).length, 1);
      const omitted = Number(/: ([\d,]+) of/.exec(text)[1].replaceAll(",", ""));
      assertEquals(omitted + text.replace(/[^#]/g, "").length, count * size);
    });
  }
}

Deno.test("small blocks, images and other fields pass untouched", () => {
  const image = { type: "image", data: "A".repeat(50_000) };
  const status = { type: "text", text: "3 failed" };
  for (const count of [2, 300]) {
    const content = [...result(Array(count).fill(lines(900))).content, image, status];
    const cut = truncateToolResult({ id: 7, content }, { maxChars: 4_000 });
    assertEquals([cut.id, ...cut.content.slice(-2)], [7, image, status]);
  }
});

Deno.test("content that is a string is cut, and one within the limit is the same object", () => {
  const message = { content: lines(900) };
  assert(truncateToolResult(message, { maxChars: 500 }).content.length <= 500);
  assertStrictEquals(truncateToolResult(message), message);
});
