// What a value looks like. The rules use these to leave code, prose and examples alone.

const PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

/** The lower-case words and numbers in a name: `dbPassword2` gives db, password and 2. */
export function wordsOf(name: string): string[] {
  return (name.match(PIECES) ?? []).map((word) => word.toLowerCase());
}

function isPronounceable(word: string): boolean {
  return word.length >= 3 && /[aeiouy]/.test(word) && !/[^aeiouy]{5}/.test(word);
}

/** Whether a value is mostly words, as an identifier is and a generated secret is not. */
export function isWords(value: string): boolean {
  if (/\d[a-z]+\d+[a-z]/i.test(value.slice(0, 100))) return false;
  const pieces = wordsOf(value);
  const words = pieces.filter(isPronounceable).join("");
  const vowels = words.replace(/[^aeiouy]/g, "");
  return words.length >= 0.7 * pieces.join("").length && vowels.length >= 0.25 * words.length;
}

/** Whether a value could have come from a random generator. */
export function isGenerated(value: string, minLength: number): boolean {
  const isMixed = /\d/.test(value) ? /[a-z]/i.test(value) : value.length >= 20;
  return value.length >= minLength && isMixed && /^[!-~]+$/.test(value) && !isWords(value);
}

const EXAMPLE = new RegExp(
  [
    /x{5}|\*{3}|\.{3}|…|•|0{12}|abcdefghij|^(.)\1+$/,
    /example|placeholder|redacted|change[_-]?(?:me|this|it)|replace[_-]?(?:me|with)|dummy/,
    /(?:^|[_ -])(?:your|fake)[_ -]|^your|[_ -]here$/,
  ].map(({ source }) => source).join("|"),
  "i",
);

/** Whether a value only shows where a secret would go. */
export function isExample(value: string): boolean {
  // Further in, a long token may spell anything by chance.
  return EXAMPLE.test(value.slice(0, 64));
}

const REFERENCE = [
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_][a-z\d_]*|\d|env:\w+)(?:$|[/:.])|^\$[a-z]+(?:[A-Z][a-z]+)+$/,
  /^\\?\$[({][\w{ ]|[$#]\{[\w.:-]+\}|^\{\{|^\{[\w.]*\}$|^%\w+%$|^%\(?\w*\)?[sdv]$|^@\w+@$/,
  /^<[\w .|:/-]+>$|^<[a-z_-]+$|^<[%?]|^\[[A-Za-z _-]+\]$|^__\w+__$|^![A-Z][a-z]+$|^[*&][a-z_-]+$/,
  /^(?:~|\.{1,2}|\/(?:[a-z][a-z\d_.-]+|Users))\/[\w./@-]*$|^\/[a-z]+$|^projects\/|^[A-Z]:\\|^[a-z+]+:\/\/|^(?:arn|env|file|vault):/,
  /^[\w./-]+\.(?:pem|key|json|txt|ya?ml|[cm]?[jt]s|html)$|^[~^>=]*\d+\.\d+\.\d+|^\d{1,5}:\d+(?:$|\.\d)/,
];

/** Whether a value points at something else: a variable, a template's slot, a file or a version. */
export function isReference(value: string): boolean {
  return REFERENCE.some((pattern) => pattern.test(value));
}

const NO_VALUE =
  /^(?:0x[\da-f]{1,4},?|oauth2?|postgres|true|false|null|none|void|undefined|string|boolean|required|optional|default|hidden|(?:en|dis)abled|(?:my|the|new)?[_-]?(?:pass(?:w(?:or)?d)?|pwd|secret|token|(?:api[_-]?)?key))$/i;

/** Whether a value that stands where a secret belongs is an actual one. */
export function isActual(value: string): boolean {
  return /[\p{L}\d]/u.test(value) && !NO_VALUE.test(value) && !isExample(value) &&
    !isReference(value);
}
