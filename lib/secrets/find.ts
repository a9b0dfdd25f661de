import { findCookies } from "./cookies.ts";
import { findNamed } from "./named.ts";
import { NAME_HINTS } from "./names.ts";
import { PLACEHOLDER } from "./placeholder.ts";
import { findInPlace, PLACES } from "./places.ts";
import { findPrivateKeys } from "./private_keys.ts";
import { createHintScan } from "./scan.ts";
import { type Span, spanAtEnd } from "./span.ts";
import { findTokens } from "./tokens.ts";

const scanHints = createHintScan([
  ["private"],
  ["cookie", "curl"],
  NAME_HINTS,
  ...PLACES.map(({ hints }) => hints),
]);

function* findKnown(text: string, known: readonly string[]): Iterable<Span> {
  for (const value of known) {
    let start = value === "" ? -1 : text.indexOf(value);
    for (; start >= 0; start = text.indexOf(value, start + value.length)) {
      yield { start, end: start + value.length };
    }
  }
}

/** Sorts spans, and joins those that overlap. */
function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

/** Leaves out what touches a placeholder, so that none is ever masked again. */
function outsidePlaceholders(text: string, spans: Span[]): Span[] {
  if (spans.length === 0) return spans;
  const isTaken = new Uint8Array(text.length);
  for (const match of text.matchAll(PLACEHOLDER)) {
    const { start, end } = spanAtEnd(match);
    isTaken.fill(1, start, end);
  }
  return spans.filter(({ start, end }) => !isTaken.subarray(start, end).includes(1));
}

/** The secrets in a text, in order and without overlap. */
export function findSecrets(text: string, known: readonly string[] = []): Span[] {
  const [keys, cookies, names, ...places] = scanHints(text);
  return merge(outsidePlaceholders(text, [
    ...findPrivateKeys(text, keys),
    ...findTokens(text),
    ...PLACES.flatMap((place, at) => [...findInPlace(text, place, places[at])]),
    ...findCookies(text, cookies),
    ...findNamed(text, names),
    ...findKnown(text, known),
  ]));
}
