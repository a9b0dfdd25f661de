/** Where a secret lies in a text. */
export interface Span {
  start: number;
  end: number;
}

/** The span of a value with which a match ends. */
export function spanAtEnd(match: RegExpMatchArray, value: string = match[0]): Span {
  const end = match.index! + match[0].length;
  return { start: end - value.length, end };
}
