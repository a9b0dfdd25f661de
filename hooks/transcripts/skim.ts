// Steps over JSON in bytes, four at a time where it can. It checks only what a torn row breaks:
// that strings end where they may, and that the line closes as many brackets as it opens.

import { NEWLINE } from "./sieve.ts";

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const OPEN = 0x7b;
export const CLOSE = 0x7d;
const BACKSLASH = 0x5c;
/** With this bit set, a square bracket is the brace of the same side. */
const AS_BRACE = 0x20;

/** In place of an index: the line is not compact JSON, or too near the end of the buffer. */
export const FAILED = -1;

/** Whole lines, and a view of the buffer that they start. */
export interface Lines {
  bytes: Uint8Array;
  words: DataView;
}

/** Not zero if a byte of `word` is below that of `bounds`. Its lowest set bit is in the first. */
function bytesBelow(word: number, bounds: number): number {
  return word - bounds & ~word & 0x80808080;
}

export function startOfLine({ bytes, words }: Lines, at: number): number {
  while (at >= 4 && bytesBelow(words.getInt32(at - 4) ^ 0x0a0a0a0a, 0x01010101) === 0) at -= 4;
  while (at > 0 && bytes[at - 1] !== NEWLINE) at--;
  return at;
}

/** The index after the string that opens at `at`. */
export function endOfString({ bytes, words }: Lines, at: number): number {
  const last = words.byteLength - 4;
  for (at++; at <= last;) {
    // Flipping one bit makes a quote the only printable character below 0x21.
    const stops = bytesBelow(words.getInt32(at, true) ^ 0x02020202, 0x21212121);
    if (stops === 0) {
      at += 4;
      continue;
    }
    at += 31 - Math.clz32(stops & -stops) >> 3;
    if (bytes[at] !== QUOTE) return FAILED;
    let backslashes = 0;
    while (bytes[at - 1 - backslashes] === BACKSLASH) backslashes++;
    at++;
    if ((backslashes & 1) === 0) return at;
  }
  return FAILED;
}

/** The index of the comma or bracket that follows the value at `at`. */
export function endOfValue(lines: Lines, at: number): number {
  const { bytes } = lines;
  for (let depth = 0;; at++) {
    let byte = bytes[at];
    if (byte === QUOTE) {
      at = endOfString(lines, at);
      if (at === FAILED) return FAILED;
      byte = bytes[at];
      if (byte !== COLON && byte !== COMMA && (byte | AS_BRACE) !== CLOSE) return FAILED;
    }
    if (byte === NEWLINE) return FAILED;
    if ((byte | AS_BRACE) === OPEN) depth++;
    else if ((byte | AS_BRACE) === CLOSE ? depth-- === 0 : byte === COMMA && depth === 0) return at;
  }
}
