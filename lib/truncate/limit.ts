/** The smallest limit that has room for a notice and some text. */
export const MIN_CHARS = 200;
export const CHARS_PER_TOKEN = 4;
export const DEFAULT_LIMITS = {
  maxChars: 400_000,
  contextShare: 0.3,
  contextWindowTokens: 200_000,
};

/** How large one result may be. `maxChars` given alone is the whole limit. */
export interface LimitOptions {
  /** The most characters, counted as `String.length` counts them. Default: 400,000. */
  maxChars?: number;
  /** The size of the model's context window. Default: 200,000. */
  contextWindowTokens?: number;
  /** The part of that window which one result may fill. Default: 0.3. */
  contextShare?: number;
}

/** Room for text. An ASCII character takes 1 of it, and others up to `wideCost`. */
export interface Limit {
  room: number;
  wideCost: number;
}

/** Works out the limit, and refuses one that is too small to use. */
export function limitOf({ maxChars, contextWindowTokens, contextShare }: LimitOptions): Limit {
  const alone = maxChars !== undefined && (contextWindowTokens ?? contextShare) === undefined;
  const ofWindow = alone ? Number.MAX_VALUE : CHARS_PER_TOKEN *
    (contextShare ?? DEFAULT_LIMITS.contextShare) *
    (contextWindowTokens ?? DEFAULT_LIMITS.contextWindowTokens);
  const room = Math.floor(Math.min(maxChars ?? DEFAULT_LIMITS.maxChars, ofWindow));
  if (!(room >= MIN_CHARS)) {
    throw new RangeError(`Cannot truncate to ${room} characters: the least is ${MIN_CHARS}`);
  }
  // Dense text is charged only as far as the window, and not `maxChars`, is what binds.
  return { room, wideCost: alone ? 1 : Math.max(1, CHARS_PER_TOKEN * room / ofWindow) };
}

/**
 * The most characters that one tool result may have in a context window of this size.
 *
 * @example
 * ```ts
 * import { maxToolResultChars } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(maxToolResultChars(200_000), 240_000);
 * assertEquals(maxToolResultChars(1_000_000), 400_000);
 * ```
 */
export function maxToolResultChars(contextWindowTokens: number): number {
  return limitOf({ contextWindowTokens }).room;
}

/** CJK, Thai or an emoji is about a token a character; Greek or Cyrillic about half of one. */
function costOfUnit(code: number, wideCost: number): number {
  return code < 0x80 ? 1 : code < 0x800 ? Math.max(1, wideCost / 2) : wideCost;
}

/** In a process that has just started, a search is many times quicker than a loop. */
function asciiPrefixOf(text: string): number {
  const wide = text.search(/[\x80-\uffff]/);
  return wide < 0 ? text.length : wide;
}

/** The room that a text takes. Counting stops once that is more than the limit has. */
export function costOf(text: string, { room, wideCost }: Limit): number {
  if (wideCost === 1 || text.length > room) return text.length;
  let cost = asciiPrefixOf(text);
  for (let at = cost; at < text.length; at++) cost += costOfUnit(text.charCodeAt(at), wideCost);
  return Math.ceil(cost);
}

/** The room that texts take in a context window: four for each token. */
export function costOfTexts(texts: string[]): number {
  return sum(texts.map((text) => costOf(text, { room: Infinity, wideCost: CHARS_PER_TOKEN })));
}

/** The window of which `contextShare` is room for so many characters. */
export function windowFor(chars: number, contextShare: number): number {
  return chars / CHARS_PER_TOKEN / contextShare;
}

/** How many characters from one side of a text fit the limit. */
export function countFitting(text: string, limit: Limit, side: "start" | "end"): number {
  const most = Math.min(text.length, limit.room);
  if (limit.wideCost === 1) return most;
  const plain = side === "start" ? asciiPrefixOf(text.slice(0, most)) : 0;
  for (let count = plain, cost = plain; count < most; count++) {
    const at = side === "start" ? count : text.length - 1 - count;
    cost += costOfUnit(text.charCodeAt(at), limit.wideCost);
    if (cost > limit.room) return count;
  }
  return most;
}

/** The largest size to which the bigger of `sizes` can be cut so that all of them fit `room`. */
export function fairShare(sizes: number[], room: number): number {
  let left = sizes.length;
  for (const size of sizes.toSorted((a, b) => a - b)) {
    if (size * left > room) return Math.floor(room / left);
    room -= size;
    left--;
  }
  return Infinity;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
