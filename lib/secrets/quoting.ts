// The model cannot see a value's symbols, so it cannot quote them. These functions do, or refuse.
import type { FoundSecret } from "./mask.ts";

const CLOSED_QUOTES = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"/g;

/** Where the quote that a text leaves open begins, or -1. */
function openQuoteAt(text: string): number {
  return text.replace(CLOSED_QUOTES, ({ length }) => " ".repeat(length)).search(/['"]/);
}

/** The symbols that are syntax in each spot, in one common format or another. */
const SYNTAX = {
  url: /[^\w.~%!*+=,-]/,
  xml: /[<&"]/,
  json: /["\\]/,
  double: /["\\$`]/,
  single: /['\\]/,
  bare: /[\s"'`\\$#&;|<>(){}[\]]|^[!*@%~,]/,
};
type Spot = keyof typeof SYNTAX;

function spotAfter(before: string): Spot {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  if (/:\/\/[^\s/:]*:$/.test(line.slice(-200))) return "url";
  if (/<\w[^<>]*(?:>|=")$/.test(line.slice(-200))) return "xml";
  const at = openQuoteAt(line);
  if (at < 0) return "bare";
  if (line[at] === "'") return "single";
  return /": ?$/.test(line.slice(0, at)) ? "json" : "double";
}

/** Whether a masked text has the secret in such a spot, which shows that it is right there. */
function standsIn(spot: Spot, { placeholder }: FoundSecret, masked: string): boolean {
  let at = masked.indexOf(placeholder);
  while (at >= 0 && spotAfter(masked.slice(0, at)) !== spot) {
    at = masked.indexOf(placeholder, at + 1);
  }
  return at >= 0;
}

/** A backslash that is likely an escape of the file that the value came from. */
const ESCAPE = /\\["'\\$/]/;

/**
 * Gives a value for a file, unless its symbols would be read as syntax there. `original` is the
 * masked text of the files that show how it is written.
 */
export function spellInFile(secret: FoundSecret, before: string, original: string): string {
  const spot = spotAfter(before);
  if (!SYNTAX[spot].test(secret.value) || standsIn(spot, secret, original)) return secret.value;
  throw cannotQuote(
    secret,
    "Write its whole line, quoted as in the file that it came from, or have a program copy it.",
  );
}

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
const IN_QUOTED_DOCUMENT = /<<-? ?(['"])(\w+)\1.*\n(?![^]*^\s*\2$)/m;
const IN_DOCUMENT = /<<-? ?(['"]?)(\w+)\1.*\n(?![^]*^\s*\2$)/m;
/** After these, quotes nest or do not count, or a second shell reads the text again. */
const UNCLEAR_QUOTING = /[\\$]$|<<|`|\$[({']|(?:^|\s)#|\b(?:eval|ssh|\w*sh +-\w*c)\b/;
const FROM_ITS_FILE = "Have the command read it from its file, or use the tool for editing files.";

/** Refuses a value that the shell would pass on intact, but that its reader would take apart. */
function checkReader(secret: FoundSecret, before: string, original: string): void {
  const at = openQuoteAt(before);
  const unquoted = (at < 0 ? before : before.slice(0, at)).replace(CLOSED_QUOTES, "_");
  const command = unquoted.split(/[\n;|&]/).at(-1)!;
  const isScript = /(?:^|\s)(?:sed|awk|perl)\s/.test(command) && /[^\w=.-]/.test(secret.value);
  const isFormat = /\bprintf +\S*$/.test(command) && /[%\\]/.test(secret.value);
  if (isScript || isFormat || ESCAPE.test(secret.value)) throw cannotQuote(secret, FROM_ITS_FILE);

  const argument = at < 0 ? /\S*$/.exec(before.slice(-200))![0] : before.slice(at + 1);
  const text = argument.replaceAll('\\"', '"');
  const printsSetting = /\b(?:echo|printf)\s/.test(command) && /[=:] ?$/.test(text);
  if (printsSetting || spotAfter(text) !== "bare") spellInFile(secret, text, original);
}

/** Writes a value into a POSIX command so that it stays text, whatever symbols it has. */
export function spellInShell(secret: FoundSecret, before: string, original = ""): string {
  const { value } = secret;
  if (IN_DOCUMENT.test(before)) spellInFile(secret, before, original);
  else checkReader(secret, before, original);
  if (IN_QUOTED_DOCUMENT.test(before)) return value;
  if (PLAIN_WORD.test(value)) return value;
  if (UNCLEAR_QUOTING.test(before)) {
    throw cannotQuote(secret, "Put it in a variable at the start, or read it from its file.");
  }
  const openQuote = before[openQuoteAt(before)] ?? "";
  return `${openQuote}'${value.replaceAll("'", `'\\''`)}'${openQuote}`;
}

export function spellInPowerShell(secret: FoundSecret): string {
  if (/^\w[\w+=:./-]*$/.test(secret.value)) return secret.value;
  throw cannotQuote(secret, FROM_ITS_FILE);
}

function cannotQuote({ placeholder }: FoundSecret, advice: string): Error {
  return new Error(
    `The value of ${placeholder} has symbols that cannot be quoted safely there. ${advice}`,
  );
}
