import { countLineEnds, headOf } from "./boundary.ts";
import { costOf, type Limit, MIN_CHARS } from "./limit.ts";
import { adviceFor, notice } from "./notice.ts";

const HOST_NOTE_CHARS = 400;

/** The room that the host takes to put a number and a tab before a line. */
function numberCost(line: number): number {
  return String(line).length + 1;
}

/** Where the whole lines that fit end, and the number of the line after them. */
function fitLines(text: string, firstLine: number, limit: Limit): { end: number; next: number } {
  let { room } = limit;
  let [end, next] = [0, firstLine];
  while (end < text.length) {
    const lineEnd = text.indexOf("\n", end) + 1 || text.length;
    room -= numberCost(next) + costOf(text.slice(end, lineEnd), limit);
    if (room < 0) break;
    [end, next] = [lineEnd, next + 1];
  }
  return { end, next };
}

/** Where some lines of a file lie in it. */
export interface Page {
  firstLine: number;
  /** How many lines the file has after these. */
  linesAfter: number;
  /** The host adds a note of its own, which names the offset after these lines. */
  notedByHost?: boolean;
  /** The agent asked for these lines because a notice said to. */
  followsNotice?: boolean;
}

/** The offset that the notice at the end of a page gives. */
export function offsetIn(page: string): number | undefined {
  return Number(/offset=(\d+)/.exec(page.slice(page.lastIndexOf("\n") + 1))?.[1]) || undefined;
}

/** Cuts the lines of a file that the host will number, or gives `undefined` if they fit. */
export function cutRead(
  text: string,
  { firstLine, linesAfter, notedByHost, followsNotice }: Page,
  limit: Limit,
  savedAt?: string,
): string | undefined {
  const { length } = text;
  const lines = countLineEnds(text.slice(0, -1)) + 1;
  const pastLast = firstLine + lines + linesAfter;
  // The host also numbers the nothing that follows a final line end.
  const whole = { ...limit, room: limit.room - (text.endsWith("\n") ? numberCost(pastLast) : 0) };
  if (fitLines(text, firstLine, whole).end === length) {
    if (!followsNotice || linesAfter === 0 || notedByHost) return undefined;
    // The page fits, but without a notice the agent would take it for the file's last.
    const next = firstLine + countLineEnds(text) + 1;
    const advice = `Read on with offset=${next} limit=${Math.min(lines, linesAfter)}.`;
    const ledOn = `${text}\n[Truncated at line ${next}: the file goes on. ${advice}]`;
    if (fitLines(ledOn, firstLine, limit).end === ledOn.length) return ledOn;
  }

  if (notedByHost) limit = { ...limit, room: Math.max(MIN_CHARS, limit.room - HOST_NOTE_CHARS) };
  const ofFile = linesAfter > 0 ? ` The file has ${pastLast - 1} lines.` : "";
  const more = notedByHost ? " Ignore any other offset." : ofFile;
  // Asks for more lines than will fit, so that no page is left half empty.
  const readOn = (line: number, count = Math.min(lines, pastLast - line)): string =>
    count > 0 ? `Read on with offset=${line} limit=${count}.${more}` : "";
  const roomBeside = (advice: string): number =>
    limit.room - numberCost(pastLast) - costOf(notice(pastLast, length, length, advice), limit);

  const room = roomBeside(readOn(pastLast, pastLast));
  const { end, next } = fitLines(text, firstLine, { ...limit, room });
  if (end > 0) return text.slice(0, end) + notice(next, length - end, length, readOn(next));

  // Not even one line fits, and reading it again would not help.
  const tooLong = `The line is too long. ${readOn(firstLine + 1)}`.trim();
  const roomInLine = (advice: string): number => roomBeside(advice) - numberCost(firstLine) - 1;
  const withPath = `${tooLong} ${adviceFor(savedAt)}`;
  const advice = savedAt !== undefined && roomInLine(withPath) >= 0 ? withPath : tooLong;
  const line = text.split(/\r?\n/, 1)[0];
  const head = headOf(line, { ...limit, room: roomInLine(advice) });
  return `${head}\n${notice(firstLine, length - head.length, length, advice)}`;
}
