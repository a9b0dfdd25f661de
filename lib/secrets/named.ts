// Values that are known by the name beside them.
import { kindOfName, NAME_HINTS } from "./names.ts";
import { matchAt } from "./scan.ts";
import type { Span } from "./span.ts";
import { type Form, isCode, isSecretValue } from "./values.ts";

const QUOTE = String.raw`\\{0,3}["'\`]`;
/** What may stand between a name and its value. */
const SEPARATORS = [
  // name="password" value="…", and the same pair in JSON or YAML
  String.raw`(?:${QUOTE})?,?\s[\s\d→]{0,40}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?`,
  String.raw`${QUOTE},${QUOTE}value${QUOTE}:`,
  // variable "password" { default = "…" }
  String.raw`" \{[^{}]{0,200}?\sdefault +=[ \t]{0,40}(?=")`,
  // **Password:** …
  String.raw`(?::\*\*|\*\*:) `,
  // password: string = "…"
  String.raw`:? &?(?:str|string) = `,
  // password: | and password = <<EOT, with the value on the next line
  String.raw`(?:: [|>]-?| ?= ?<<-?\w{1,20})\r?\n(?: {0,9}\d{1,9}[→\t])? {0,40}`,
  // const apiKey =, with the string on the next line, where a formatter puts it
  String
    .raw`(?: =|:)\r?\n(?: {0,9}\d{1,9}[→\t])?[ \t]{1,40}(?=(?:"[^\s"]{16,}"|'[^\s']{16,}')(?!:))`,
  String.raw`(?:${QUOTE})?\]?[ \t]{0,40}(?:=>|[:?]?=|:)[ \t]{0,40}`,
  // <password>…</password>
  String.raw`(?:<\/key>\s{0,40}<string|<\/name>\s{0,40}<value|")?>(?=[^<\n]{4,4000}<\/)`,
  // setPassword("…"), define("PASSWORD", "…") and env.PASSWORD || "…"
  String.raw`(?:\(|["'], ?| (?:\|\||\?\?) )(?=${QUOTE})`,
  // --password …, and the password is …
  String.raw`(?: is:?| --body)?[ \t]{1,40}(?=\S{0,60}\d|${QUOTE})`,
  // login me password …, in .netrc
  String.raw`(?<=login (?!and |or )\S{1,99}\s{1,20}password) `,
].join("|");
const HINT = NAME_HINTS.join("|");
/** From a hint to the end of its name, and on to the start of a value. */
const NAME_END = new RegExp(
  `(?:${HINT})[\\w-]{0,30}(?![\\w-])(${SEPARATORS})(?=[^\\s=].{3})`,
  "iy",
);
/** The name that ends here, without the letter of a `\n` before it. */
const NAME_START = /(?<=((?:(?!(?<=\\)[nrt])[\w-]){0,60}))/y;
/** As in `Authorization: Basic …`. */
const SCHEME = /(?:bearer|basic|token|bot|api-?key) +/iy;
const OPENING = new RegExp(`[bru@]?(${QUOTE})`, "y");
/** Up to a space, a quote, an escaped line break or a closing tag. */
const BARE = /(?:(?!\\{1,3}[nr"]|<\/)[^\s"'`]|(?<=[\w$!@#%^&*])['"`](?=[\w$!@#%^&*])){0,20000}/y;
/** The same, or up to the next pair in a query, a connection string or a list. */
const LISTED = /(?:(?!\\{1,3}[nr"]|<\/|&\w{1,40}=|[,;][a-z_][\w -]{1,40}[=:])[^\s"'`]){0,20000}/iy;
/** In prose, a name may be two words. */
const FIRST_WORD = /\b(?:api|access|secret|public|gpg) $/i;
const LINE_START = /(?:^|\n|\\n|→|\t)(?:[ -]*|export )$/;
/** Several words, but no label or message about a passphrase. */
const PASSPHRASE = /^(?!.*(?:pass|phrase|your))[a-z]{3,}(?: [a-z]{3,}){3,23}$/i;
/** A longer bare value is not searched for further names, which keeps the search linear. */
const MAX_NESTING = 200;

interface Value {
  start: number;
  text: string;
  isQuoted: boolean;
}

function readQuoted(text: string, start: number, quote: string): string {
  let end = start;
  while (end < text.length && text[end] !== "\n" && !text.startsWith(quote, end)) {
    end += text[end] === "\\" && text[end + 1] !== "\n" ? 2 : 1;
  }
  return text.slice(start, end);
}

function readValue(text: string, at: number, isInList: boolean): Value {
  const [opening = "", quote] = matchAt(OPENING, text, at) ?? [];
  const start = at + opening.length + (matchAt(SCHEME, text, at + opening.length)?.[0].length ?? 0);
  if (quote) return { start, text: readQuoted(text, start, quote), isQuoted: true };
  return { start, text: matchAt(isInList ? LISTED : BARE, text, start)![0], isQuoted: false };
}

/** `before` is the text that leads up to the name. */
function isSetting(before: string, name: string, separator: string): boolean {
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(name);
  if (separator === "=") {
    const isInQueryOrList = /[?&]$|=[^=;(){}]+;$/.test(before);
    const isProperty = /(?:^|\n)(?:[\w-]+\.)*$/.test(before);
    return isVariable || name.startsWith("--") || isInQueryOrList || isProperty;
  }
  const isElementOrBlock = /^(?:"?>|<\/(?:key|name)>|: [|>])|<</.test(separator);
  const isNetrc = name === "password" && /\blogin (?!and |or )\S+\s+$/.test(before);
  return isElementOrBlock || isNetrc || isVariable && /^: $|value/.test(separator);
}

function formOf(before: string, name: string, separator: string, { isQuoted }: Value): Form {
  if (isSetting(before, name, separator)) return "setting";
  const isCommandOrDefine = isQuoted && /[_-]/.test(name) && kindOfName(name) !== "key";
  if (/^\s+$|^ is/.test(separator) && !isCommandOrDefine) return "prose";
  return isQuoted ? "quoted" : "bare";
}

/** The secrets beside names, given the positions of `NAME_HINTS`. */
export function* findNamed(text: string, positions: number[]): Iterable<Span> {
  let at = 0;
  for (const position of positions) {
    const match = position < at ? null : matchAt(NAME_END, text, position);
    if (match === null) continue;
    const [whole, separator] = match;
    at = match.index + whole.length;
    const nameEnd = at - separator.length;
    const name = matchAt(NAME_START, text, nameEnd)![1];
    const nameStart = nameEnd - name.length;
    const before = text.slice(Math.max(0, nameStart - 60), nameStart);
    const kind = kindOfName((FIRST_WORD.exec(before)?.[0] ?? "") + name);
    // Test runners print `PASS: name`.
    if (kind === undefined || name === "PASS" && !separator.includes("=")) continue;

    const value = readValue(text, at, !LINE_START.test(before));
    if (!value.isQuoted && value.text.length > MAX_NESTING) at = value.start + value.text.length;
    const form = formOf(before, name, separator, value);
    const isLiteral = value.isQuoted || form === "setting";
    if (!value.isQuoted && isCode(value.text, form)) continue;
    const secret = isLiteral ? value.text : value.text.replace(/[,;.)}\]]{1,3}$/, "");
    const isPhrase = value.isQuoted && /phrase$/i.test(name) && PASSPHRASE.test(secret);
    if (!isPhrase && !isSecretValue(kind, secret, form)) continue;
    at = value.start + secret.length;
    yield { start: value.start, end: at };
  }
}
