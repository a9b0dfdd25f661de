// A private key is masked line by line. Line numbers, indents and escapes then stay as they are,
// and a line has the same placeholder however the key is shown.
import { isWords } from "./looks.ts";
import { matchAt } from "./scan.ts";
import { type Span, spanAtEnd } from "./span.ts";

const MARKER = /PRIVATE KEY|Private-Lines/y;
const BEGIN = /BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-|Private-Lines: \d/;
const END = /- ?END [A-Z\d ]{0,30}PRIVATE KEY/;
/** An escape, the dashes of a marker, or a run of base64. */
const PIECE = /\\[nrt]|-{4,}|((?:[A-Za-z\d+/]|\\\/){1,10000}=*)/g;
/** The most that stands between a key's marker and its lines: headers, or a file's name. */
const MAX_GAP = 200;

function isFullLine(run: string): boolean {
  return run.length >= 32 && !/^[\dA-F]+$/.test(run) && !isWords(run);
}

/** A key's last line is short. It is padded, or has only a line break and a number before it. */
function isLastLine(text: string, line: Span, previous: Span): boolean {
  const run = text.slice(line.start, line.end);
  const gap = text.slice(previous.end, line.start).replace(/\\[nrt]|&#x?\w+;/g, "");
  const endsLine = /^(?:$|[\r\n\\"'`&<]| ?-{4}| ?\.{3}|…)/.test(text.slice(line.end, line.end + 5));
  if (endsLine && run.endsWith("=") && run.length >= 8 && !isWords(run)) return true;
  return endsLine && !/[a-z]/i.test(gap) && /[a-z]/i.test(run) &&
    (run.endsWith("=") || run.length >= 4 && !isWords(run));
}

/** The groups of base64 lines that follow one another. */
function* findBlocks(text: string): Iterable<Span[]> {
  let block: Span[] = [];
  for (const match of text.matchAll(PIECE)) {
    const previous = block.at(-1);
    if (previous && (match[0].startsWith("-") || match.index! - previous.end > MAX_GAP)) {
      yield block;
      block = [];
    }
    if (match[1] === undefined) continue;
    const line = spanAtEnd(match);
    if (isFullLine(match[1]) || block.length > 0 && isLastLine(text, line, previous!)) {
      block.push(line);
    }
  }
  if (block.length > 0) yield block;
}

/**
 * The lines of private keys, given the positions of the word "private". Either marker is enough,
 * since a key may be cut short at either end.
 */
export function* findPrivateKeys(text: string, positions: number[]): Iterable<Span> {
  if (!positions.some((at) => matchAt(MARKER, text, at))) return;
  for (const block of findBlocks(text)) {
    const [{ start }, { end }] = [block[0], block.at(-1)!];
    const before = text.slice(Math.max(0, start - MAX_GAP), start);
    const sinceLastMarker = before.split(/-(?=BEGIN|END)/).at(-1)!;
    const untilNextMarker = text.slice(end, end + MAX_GAP).split("-BEGIN")[0];
    if (BEGIN.test(sinceLastMarker) || END.test(untilNextMarker)) yield* block;
  }
}

/** Whether a text stops in what the marker on a later line may show to be a key. */
export function mayEndInKey(text: string): boolean {
  const runs = text.slice(-2 * MAX_GAP).match(/[A-Za-z\d+/]{60,}/g) ?? [];
  return runs.some((run) => /[G-Z]/.test(run) && isFullLine(run));
}
