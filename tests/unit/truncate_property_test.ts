import { assert, assertEquals } from "@std/assert";
import fc from "npm:fast-check@4.3.0";
import { decideTruncation } from "../../lib/truncate/decide.ts";
import { truncateText, truncateToolResult } from "../../mod.ts";

const NOTICE = /\n\[Truncated at line (\d+): ([\d,]+) of ([\d,]+) characters omitted\. .*\]\n/g;
const PIECES = ["a", "word ", "\n", "\r\n", "é", "e\u0301", "漢", "😀", "👩🏽‍🚀", "🇳🇴", "각"];

const run = fc.tuple(fc.constantFrom(...PIECES), fc.integer({ min: 1, max: 150 }));
const texts = fc.array(run, { maxLength: 40, size: "max" })
  .map((runs) => runs.map(([piece, times]) => piece.repeat(times)).join(""));
const keeps = fc.constantFrom("head", "ends");
const plain = fc.record({ maxChars: fc.integer({ min: 200, max: 3_000 }), keep: keeps });
const options = fc.record({
  maxChars: fc.integer({ min: 200, max: 6_000 }),
  keep: keeps,
  contextWindowTokens: fc.option(fc.integer({ min: 170, max: 9_000 }), { nil: undefined }),
  savedAt: fc.option(fc.nat(300).map((n) => `/漢${"p".repeat(n)}`), { nil: undefined }),
});

function holds(name, arbitraries, check) {
  Deno.test(name, () => fc.assert(fc.property(...arbitraries, check), { seed: 137, numRuns: 400 }));
}

/** Takes a cut text apart, and checks that it has exactly one notice. */
function partsOf(text) {
  const found = [...text.matchAll(NOTICE)];
  assertEquals(found.length, 1);
  const [{ 0: notice, index }] = found;
  const [line, omitted, total] = found[0].slice(1).map((n) => Number(n.replaceAll(",", "")));
  const [head, tail] = [text.slice(0, index), text.slice(index + notice.length)];
  return { head, tail, line, omitted, total };
}

function cutOrSkip(text, options) {
  const cut = truncateText(text, options);
  fc.pre(cut.truncated);
  return cut.text;
}

holds("a text is never over the limit, nor longer than it was", [texts, options], (text, limit) => {
  const { length } = truncateText(text, limit).text;
  const ofWindow = 1.2 * (limit.contextWindowTokens ?? Infinity);
  assert(length <= Math.min(limit.maxChars, ofWindow, text.length));
});

holds("a text is cut exactly when it is over the limit", [texts, plain], (text, limit) => {
  const cut = truncateText(text, limit);
  assertEquals(cut.truncated, text.length > limit.maxChars);
  assertEquals(cut.text === text, !cut.truncated);
});

holds("cutting again to the same limit changes nothing", [texts, options], (text, limit) => {
  const once = cutOrSkip(text, limit);
  assertEquals(truncateText(once, limit), { text: once, truncated: false });
});

holds("cuts fall between whole characters", [texts, options], (text, limit) => {
  const cut = cutOrSkip(text, limit);
  const { head, tail } = partsOf(cut);
  const graphemes = new Intl.Segmenter().segment(text);
  for (const at of [head.length, text.length - tail.length]) {
    assertEquals(graphemes.containing(at)?.index ?? text.length, at);
  }
  assert(cut.isWellFormed() && !head.endsWith("\r"));
});

holds("a line end in the last fifth of the room is used", [texts, plain], (text, { maxChars }) => {
  const cut = cutOrSkip(text, { maxChars });
  const { head } = partsOf(cut);
  // The digits of the counts leave the room uncertain by a few characters.
  const room = maxChars - (cut.length - head.length);
  const unused = text.slice(head.length, room - 8);
  assert(head.length >= 0.8 * (room - 20));
  assert(!unused.includes("\n"));
  if (text.slice(Math.ceil(0.8 * room), room - 8).includes("\n")) assert(head.endsWith("\n"));
});

holds("the notice is true after one cut or two", [texts, options, options], (text, one, two) => {
  const once = cutOrSkip(text, one);
  for (const cut of [once, truncateText(once, two).text]) {
    const { head, tail, line, omitted, total } = partsOf(cut);
    assert(text.startsWith(head) && text.endsWith(tail));
    assertEquals([total, omitted], [text.length, text.length - head.length - tail.length]);
    assertEquals(line, head.split("\n").length);
  }
  if (one.keep === "head") assertEquals(partsOf(once).tail, "");
});

const blocks = fc.array(fc.oneof(texts, fc.string()), { maxLength: 25 });

holds("blocks share one limit, and all is counted", [blocks, options, options], (all, ...cuts) => {
  const image = { type: "image", data: "AAAA" };
  let message = { content: [...all.map((text) => ({ type: "text", text })), image] };
  for (const limit of cuts) {
    message = truncateToolResult(message, limit);
    assertEquals(message.content.at(-1), image);
    const kept = message.content.slice(0, -1).map((block) => block.text);
    assert(kept.join("").length <= Math.min(limit.maxChars, all.join("").length));
    const accounted = kept.map((text) => text.match(NOTICE) ? partsOf(text).total : text.length);
    assertEquals(accounted.reduce((a, b) => a + b, 0), all.join("").length);
  }
});

holds("following a read's notices meets every line once", [texts, plain], (text, { maxChars }) => {
  const file = `${text}.`.split("\n");
  let [offset, count, seen] = [1, file.length, 0];
  while (count > 0) {
    const page = file.slice(offset - 1, offset - 1 + count).join("\n");
    const read = { kind: "read", texts: [page], firstLine: offset, linesAfter: 0 };
    const action = decideTruncation(read, { maxChars, contextShare: 0.3 }, "/saved");
    const shown = (action?.texts[0] ?? page).split("\n");
    assert(shown.map((line, at) => `${offset + at}\t${line}`).join("\n").length <= maxChars);
    const notice = action ? shown.pop() : "";
    if (action?.save) assert(file[offset - 1].startsWith(shown[0]) && shown.length === 1);
    else assertEquals(shown, file.slice(seen, seen + shown.length));
    seen += shown.length;
    [offset, count] = /offset=(\d+) limit=(\d+)/.exec(notice)?.slice(1).map(Number) ?? [0, 0];
  }
  assertEquals(seen, file.length);
});
