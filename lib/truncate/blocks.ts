import { countLineEnds } from "./boundary.ts";
import { costOf, fairShare, type Limit, MIN_CHARS, sum } from "./limit.ts";
import { type Ends, endsOf, originalOf } from "./notice.ts";
import { cut, type KeepOptions } from "./text.ts";

/** With less room than this, a block of its own would be mostly notice. */
const USEFUL_ROOM = 1_000;

interface Block {
  text: string;
  cost: number;
  original: Ends;
  firstLine: number;
}

/** Gives each block the same room. */
function cutEach(blocks: Block[], limit: Limit, options: KeepOptions): string[] {
  const share = { ...limit, room: Math.floor(limit.room / blocks.length) };
  return blocks.map(({ text, cost, original, firstLine }) =>
    cost <= share.room ? text : cut(original, share, options, firstLine)
  );
}

/** Keeps the first blocks whole, and cuts the others as one text with one notice. */
function cutAsOne(blocks: Block[], limit: Limit, options: KeepOptions): string[] {
  const forTail = options.keep === "ends" ? Math.min(blocks.at(-1)!.cost, limit.room / 2) : 0;
  const reserved = USEFUL_ROOM + forTail;
  let { room } = limit;
  let whole = 0;
  while (room - blocks[whole].cost >= reserved) room -= blocks[whole++].cost;
  const rest = blocks.slice(whole).map((block) => block.original);
  const joined = { ...rest[0], end: rest.at(-1)!.end, length: sum(rest.map((b) => b.length)) };
  const last = cut(joined, { ...limit, room }, options, blocks[whole].firstLine);
  return blocks.map(({ text }, index) => index < whole ? text : index === whole ? last : "");
}

/**
 * Fits several texts into one limit, or gives `undefined` if they need no cut. Each keeps its
 * place, and one that is dropped becomes empty. A file at `savedAt` has them joined by line ends.
 */
export function cutBlocks(
  texts: string[],
  limit: Limit,
  options: KeepOptions,
): string[] | undefined {
  const costs = texts.map((text) => costOf(text, limit));
  if (sum(costs) <= limit.room) return undefined;

  let firstLine = 1;
  const blocks = texts.map((text, index): Block => {
    if (options.savedAt !== undefined && index > 0) {
      firstLine += countLineEnds(texts[index - 1]) + 1;
    }
    return { text, cost: costs[index], original: originalOf(endsOf(text)), firstLine };
  });
  const small = fairShare(costs, limit.room - MIN_CHARS);
  // What is left of an earlier cut stands for a large block, however short it is.
  const large = blocks.filter(({ text, cost, original }) =>
    cost > small || original.length !== text.length
  );
  const room = limit.room - sum(costs) + sum(large.map((block) => block.cost));
  const method = room / large.length >= USEFUL_ROOM ? cutEach : cutAsOne;
  const cuts = method(large, { ...limit, room }, options);
  large.forEach((block, index) => block.text = cuts[index]);

  const shorter = blocks.map((block) => block.text);
  return lengthOf(shorter) < lengthOf(texts) ? shorter : undefined;
}

export function lengthOf(texts: string[]): number {
  return sum(texts.map((text) => text.length));
}
