import { type Finder, finderOf } from "./finder.ts";

export const NEWLINE = 10;

/** Picks the lines worth parsing from some whole lines, which start a buffer. */
export type Sieve = (bytes: Uint8Array) => string[];

/** Searching bytes is three times as quick as decoding them, but only once V8 has warmed up. */
const WARM_UP_BYTES = 1 << 17;

export function everyLine(bytes: Uint8Array): string[] {
  return new TextDecoder().decode(bytes).split("\n");
}

/** Keeps the lines that contain one of `markers`. */
export function linesWith(markers: string[]): Sieve {
  let sifted = 0;
  let find: Finder | undefined;
  return (bytes) => {
    sifted += bytes.length;
    if (sifted < WARM_UP_BYTES) {
      return everyLine(bytes).filter((line) => markers.some((marker) => line.includes(marker)));
    }
    return linesFound(bytes, find ??= finderOf(markers));
  };
}

function linesFound(bytes: Uint8Array, find: Finder): string[] {
  const decoder = new TextDecoder();
  const lines: string[] = [];
  for (let end = 0, found; (found = find(bytes, end)) >= 0;) {
    end = bytes.indexOf(NEWLINE, found) + 1 || bytes.length;
    lines.push(decoder.decode(bytes.subarray(bytes.lastIndexOf(NEWLINE, found) + 1, end)));
  }
  return lines;
}
