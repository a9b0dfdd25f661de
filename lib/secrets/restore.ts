import { mapTexts } from "./fields.ts";
import type { FoundSecret } from "./mask.ts";
import { PLACEHOLDER } from "./placeholder.ts";

export const INSTEAD = "Leave that text untouched, have a command read the value from its file, " +
  "or ask the user to put it in.";

/** Where restored values go. Its functions throw for a value that must not go there. */
export interface Destination {
  /** The text of the file that is changed. A placeholder that it already has is plain text. */
  text?: string;
  /** How a value is written after the text `before` it. Default: as it is. */
  spell?(secret: FoundSecret, before: string): string;
}

/**
 * Puts the real values back into a tool's input. Throws, with advice for the model, rather than
 * leave a placeholder in it or guess between two values.
 *
 * @example
 * ```ts
 * import { maskSecrets, restoreSecrets } from "@hookkit/core";
 * import { assertEquals, assertThrows } from "@std/assert";
 *
 * const content = `DB_PASSWORD=${crypto.randomUUID()}`;
 * const { text, found } = maskSecrets(content);
 * assertEquals(restoreSecrets({ content: text }, found), { content });
 * assertThrows(() => restoreSecrets({ content: text }, []));
 * ```
 */
export function restoreSecrets<T>(
  input: T,
  found: readonly FoundSecret[],
  { text: file = "", spell = ({ value }) => value }: Destination = {},
): T {
  return mapTexts(input, (text) =>
    text.replace(PLACEHOLDER, (placeholder, at) => {
      const values = new Set(
        found.filter((one) => one.placeholder === placeholder).map(({ value }) => value),
      );
      const [value] = values;
      const isPlainText = file.includes(placeholder);
      if (isPlainText && ![...values].some((one) => file.includes(one))) return placeholder;
      if (values.size === 1 && !isPlainText) {
        return spell({ placeholder, value }, text.slice(0, at));
      }
      const why = value === undefined ? "a secret whose value is not known" : "more than one text";
      throw new Error(`${placeholder} stands for ${why}. ${INSTEAD}`);
    }));
}

const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
const CLOSED_QUOTES = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"/g;
const IN_QUOTED_DOCUMENT = /<<-? ?(['"])(\w+)\1.*\n(?![^]*^\s*\2$)/m;
/** After these, quotes nest or do not count, or a second shell reads the text again. */
const UNCLEAR_QUOTING = /[\\$]$|<<|`|\$[({']|(?:^|\s)#|\b(?:eval|ssh|\w*sh +-\w*c)\b/;

/** Writes a value into a POSIX command so that it stays text, whatever symbols it has. */
export function spellInShell({ placeholder, value }: FoundSecret, before: string): string {
  if (PLAIN_WORD.test(value)) return value;
  if (IN_QUOTED_DOCUMENT.test(before) && !value.includes("\n")) return value;
  if (UNCLEAR_QUOTING.test(before)) throw cannotQuote(placeholder);
  const [openQuote] = /['"]/.exec(before.replace(CLOSED_QUOTES, "")) ?? [""];
  return `${openQuote}'${value.replaceAll("'", `'\\''`)}'${openQuote}`;
}

export function spellInPowerShell({ placeholder, value }: FoundSecret): string {
  if (/^\w[\w+=:./-]*$/.test(value)) return value;
  throw cannotQuote(placeholder);
}

function cannotQuote(placeholder: string): Error {
  return new Error(
    `The value of ${placeholder} has symbols that cannot be quoted safely there. ` +
      "Put it in a variable at the start of the command, or read it from its file.",
  );
}
