// A pattern costs a pass over the whole text, and there are many. These two scans find the few
// spots that are worth a pattern's time.
import type { Span } from "./span.ts";

/** Adds a character to a code for the last three. It keeps five bits of each, so case is lost. */
function roll(code: number, charCode: number): number {
  return (code << 5 | charCode & 31) & 0x7fff;
}

function codeAt(text: string, at: number): number {
  return roll(roll(roll(0, text.charCodeAt(at)), text.charCodeAt(at + 1)), text.charCodeAt(at + 2));
}

function findCodes(text: string, wanted: Uint8Array): number[] {
  const positions: number[] = [];
  for (let at = 0, code = 0; at < text.length; at++) {
    code = roll(code, text.charCodeAt(at));
    if (wanted[code] !== 0) positions.push(at - 2);
  }
  return positions;
}

/**
 * Makes a scan that lists, for each group of words, every position where one of them may start.
 * It goes by three characters in any case, so the caller has to check each position.
 */
export function createHintScan(groups: string[][]): (text: string) => number[][] {
  const wanted = new Uint8Array(0x8000);
  const groupsByCode = new Map<number, number[]>();
  groups.forEach((words, group) => {
    for (const code of new Set(words.map((word) => codeAt(word, 0)))) {
      wanted[code] = 1;
      groupsByCode.set(code, [...groupsByCode.get(code) ?? [], group]);
    }
  });
  return (text) => {
    const positions = groups.map((): number[] => []);
    for (const at of findCodes(text, wanted)) {
      for (const group of groupsByCode.get(codeAt(text, at))!) positions[group].push(at);
    }
    return positions;
  };
}

const MIN_TOKEN_LENGTH = 20;
const IN_TOKEN = Uint8Array.from(
  { length: 128 },
  (_, code) => Number(/[\w.:~+/%=-]/.test(String.fromCharCode(code))),
);

function isInToken(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 128 && IN_TOKEN[code] === 1;
}

/** The stretches long enough to hold a token. Looking from the far end skips most of a text. */
export function findLongWords(text: string): Span[] {
  const words: Span[] = [];
  for (let start = 0; start + MIN_TOKEN_LENGTH <= text.length;) {
    let end = start + MIN_TOKEN_LENGTH;
    let gap = end - 1;
    while (gap >= start && isInToken(text, gap)) gap--;
    if (gap < start) {
      while (end < text.length && isInToken(text, end)) end++;
      words.push({ start, end });
      gap = end;
    }
    start = gap + 1;
  }
  return words;
}

/** Tries a sticky pattern at one position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
