import { formatCount } from "../quantity.ts";

/** The most that is kept of a text's end. */
export const MAX_TAIL = 16_000;
/** A notice lies this near the end, so finding one costs the same for any size of text. */
export const END_CHARS = MAX_TAIL + 4_400;

const NOTICE =
  /\n\[Truncated at line \d+: ([\d,]+) of ([\d,]+) characters omitted\. (?:Full text: (.*)|.*)\](?:\n|$)/g;

/** Says what was left out, and in `advice` how to get it. */
export function notice(line: number, omitted: number, total: number, advice: string): string {
  const counts = `${formatCount(omitted)} of ${formatCount(total)}`;
  return `[Truncated at line ${line}: ${counts} characters omitted. ${advice}]`;
}

export function adviceFor(savedAt?: string): string {
  return savedAt === undefined ? "Read on with offset and limit." : `Full text: ${savedAt}`;
}

/** As much of a text as a cut needs: both of its ends, which may overlap, and its length. */
export interface Ends {
  start: string;
  end: string;
  length: number;
  /** The file that holds all of it. */
  savedAt?: string;
}

export function endsOf(text: string): Ends {
  return { start: text, end: text.slice(-END_CHARS), length: text.length };
}

/** What is left of the original, if this text was cut before; else the text itself. */
export function originalOf(text: Ends): Ends {
  for (const { 0: whole, 1: omitted, 2: total, 3: savedAt, index } of text.end.matchAll(NOTICE)) {
    const [missing, length] = [omitted, total].map((count) => Number(count.replaceAll(",", "")));
    // A notice whose counts do not fit this text is only quoted in it.
    if (text.length - whole.length + missing !== length) continue;
    const start = text.start.slice(0, text.length - text.end.length + index);
    return { start, end: text.end.slice(index + whole.length), length, savedAt };
  }
  return text;
}
