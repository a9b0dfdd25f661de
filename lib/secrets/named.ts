// Values that are known by the name beside them.
import { kindOfName, NAME_HINT } from "./names.ts";
import type { Span } from "./span.ts";
import { type Form, isCode, isSecretValue } from "./values.ts";

const QUOTE = String.raw`\\{0,3}["'\`]`;
/** What may stand between a name and its value. */
const SEPARATORS = [
  // name="password" value="…", and the same pair in JSON or YAML
  String.raw`(?:${QUOTE})?,?\s[\s\d→]{0,40}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?`,
  String.raw`${QUOTE},${QUOTE}value${QUOTE}:`,
  // password: string = "…"
  String.raw`:? &?(?:str|string) = `,
  // password: |, with the value on the next line
  String.raw`: [|>]-?\r?\n(?: *\d+[→\t])? {1,40}`,
  String.raw`(?:${QUOTE})?\]?[ \t]{0,40}(?:=>|[:?]?=|:)[ \t]{0,40}`,
  // <password>…</password>
  String.raw`(?:<\/key>\s{0,40}<string)?>(?=[^<\n]{4,4000}<\/)`,
  // setPassword("…"), define("PASSWORD", "…") and env.PASSWORD || "…"
  String.raw`(?:\(|${QUOTE}, ?| (?:\|\||\?\?) )(?=${QUOTE})`,
  // --password …, and the password is …
  String.raw`(?: is:?)?[ \t]{1,40}`,
];
const NAME_END = new RegExp(
  String.raw`(?:${NAME_HINT.source})[\w-]{0,30}(?![\w-])(${SEPARATORS.join("|")})(?=[^\s=]\S{2})`,
  "gi",
);
const NAME_START = /(?<=((?:(?!(?<=\\)[nrt])[\w-]){0,60}))/y;
/** As in `Authorization: Basic …`. */
const SCHEME = /(?:bearer|basic|token|bot|api-?key) +/iy;
const OPENING = new RegExp(`[bru@]?(${QUOTE})`, "y");
/** Up to a space or a quote, an escaped one, a closing tag, or the next pair in a list. */
const BARE = /(?:(?!\\+[nr"]|<\/|[,;&][a-z_][\w-]+(?: \w+)?[=:])[^\s"'`]|(?<=\w)['"`](?=\w)){0,20000}/iy;
/** A value longer than this is not searched for further names, which keeps the search linear. */
const MAX_NESTING = 200;

interface Value {
  start: number;
  text: string;
  isQuoted: boolean;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function readQuoted(text: string, start: number, quote: string): string {
  let end = start;
  while (end < text.length && text[end] !== "\n" && !text.startsWith(quote, end)) {
    end += text[end] === "\\" && text[end + 1] !== "\n" ? 2 : 1;
  }
  return text.slice(start, end);
}

function readValue(text: string, at: number): Value {
  const [opening = "", quote] = matchAt(OPENING, text, at) ?? [];
  const start = at + opening.length + (matchAt(SCHEME, text, at + opening.length)?.[0].length ?? 0);
  if (quote) return { start, text: readQuoted(text, start, quote), isQuoted: true };
  return { start, text: matchAt(BARE, text, start)![0], isQuoted: false };
}

/** `before` is the text that leads up to the name. */
function formOf(before: string, name: string, separator: string, value: Value): Form {
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(name);
  const isListed = /(?:[?&]|=[^=;(){}]+;|(?:^|\n)(?:[\w-]+\.)*)$/.test(before);
  const isSetting = separator === "=" && (isVariable || isListed || name.startsWith("--")) ||
    isVariable && /^: $|value/.test(separator) || /^(?:>|<\/key>)|^: [|>]/.test(separator) ||
    name === "password" && /\blogin \S+\s+$/.test(before);
  if (isSetting) return "setting";
  if (/^\s+$|^ is/.test(separator) && !(value.isQuoted && name.startsWith("--"))) return "prose";
  return value.isQuoted ? "quoted" : "bare";
}

export function* findNamed(text: string): Iterable<Span> {
  for (let at = 0, match; (match = matchAt(NAME_END, text, at));) {
    const [whole, separator] = match;
    at = match.index + whole.length;
    const nameEnd = at - separator.length;
    const name = matchAt(NAME_START, text, nameEnd)![1];
    const kind = kindOfName(name);
    // Test runners print `PASS: name`.
    if (kind === undefined || name === "PASS" && !separator.includes("=")) continue;

    const value = readValue(text, at);
    if (value.text.length > MAX_NESTING) at = value.start + value.text.length;
    const nameStart = nameEnd - name.length;
    const form = formOf(text.slice(Math.max(0, nameStart - 60), nameStart), name, separator, value);
    const isLiteral = value.isQuoted || form === "setting";
    if (!value.isQuoted && isCode(value.text, form)) continue;
    const secret = isLiteral ? value.text : value.text.replace(/[,;.)}\]]{1,3}$/, "");
    if (!isSecretValue(kind, secret, form)) continue;
    at = value.start + secret.length;
    yield { start: value.start, end: at };
  }
}
