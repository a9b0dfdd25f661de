import { mapTexts } from "./map_texts.ts";
import type { FoundSecret } from "./mask.ts";
import { PLACEHOLDER } from "./placeholder.ts";

export const INSTEAD = "Leave that text untouched, have a command read the value from its file, " +
  "or ask the user to put it in.";

/** Where restored values go. Its functions throw for a value that must not go there. */
export interface Destination {
  /** The text of the file that is changed. A placeholder that it already has is plain text. */
  text?: string;
  /** How a value is written in a `field`, after the text `before` it. Default: as it is. */
  spell?(secret: FoundSecret, before: string, field: string): string;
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
  return mapTexts(input, (text, field) =>
    text.replace(PLACEHOLDER, (placeholder, at) => {
      const values = new Set(
        found.filter((one) => one.placeholder === placeholder).map(({ value }) => value),
      );
      const [value] = values;
      const isPlainText = file.includes(placeholder);
      if (isPlainText && ![...values].some((one) => file.includes(one))) return placeholder;
      if (values.size === 1 && !isPlainText) {
        return spell({ placeholder, value }, text.slice(0, at), field);
      }
      const why = value === undefined ? "a secret whose value is not known" : "more than one text";
      throw new Error(`${placeholder} stands for ${why}. ${INSTEAD}`);
    }));
}
