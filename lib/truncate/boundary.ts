import { countFitting, type Limit } from "./limit.ts";

/** The part of the room that may go unused for the sake of a whole line. */
const LINE_SLACK = 0.2;

let segmenter: Intl.Segmenter | undefined;

/** The nearest places, at or before `at` and at or after it, that lie between whole characters. */
function boundariesAround(text: string, at: number): [before: number, after: number] {
  // Spares plain text the several milliseconds that Intl takes to load.
  if (/^[ -~]{2}$/.test(text.slice(at - 1, at + 1))) return [at, at];
  segmenter ??= new Intl.Segmenter();
  const found = segmenter.segment(text).containing(at);
  if (found === undefined || found.index === at) return [at, at];
  return [found.index, found.index + found.segment.length];
}

/** The beginning of a text that fits, up to a line end if one is near. */
export function headOf(text: string, limit: Limit): string {
  const fits = countFitting(text, limit, "start");
  if (fits === text.length) return text;
  const lineEnd = text.slice(0, fits).lastIndexOf("\n") + 1;
  if (lineEnd >= fits * (1 - LINE_SLACK)) return text.slice(0, lineEnd);
  return text.slice(0, boundariesAround(text.slice(0, fits + 2), fits)[0]);
}

/** The end of a text that fits, from the start of a line if one is near. */
export function tailOf(text: string, limit: Limit): string {
  const fits = countFitting(text, limit, "end");
  const from = text.length - fits;
  if (from === 0) return text;
  const lineStart = text.indexOf("\n", from - 1) + 1;
  if (lineStart > 0 && lineStart - from <= fits * LINE_SLACK) return text.slice(lineStart);
  return text.slice(boundariesAround(text, from)[1]);
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
