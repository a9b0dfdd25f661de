import { mapTexts } from "./map_texts.ts";
import { type FoundSecret, type MaskOptions, maskSecrets } from "./mask.ts";
import { kindOfName } from "./names.ts";
import { placeholderOf } from "./placeholder.ts";
import { isSecretValue } from "./values.ts";

/** A shorter value turns up in ordinary text by chance. */
export const MIN_KNOWN_LENGTH = 8;
/** Each known value costs one more search of the text. */
export const MAX_KNOWN = 200;

/** Masks every string in a message or a tool's result. */
export function maskFields<T>(
  value: T,
  { key = "", known = [] }: MaskOptions,
): { masked: T; found: FoundSecret[] } {
  const found: FoundSecret[] = [];
  function maskField(text: string, name: string): string {
    const masked = maskSecrets(text, { key, known });
    for (const secret of masked.found) found.push(secret);
    const kind = masked.text.includes("[secret:") ? undefined : kindOfName(name);
    if (kind === undefined || !isSecretValue(kind, text, "quoted")) return masked.text;
    found.push({ placeholder: placeholderOf(text, key), value: text });
    return found.at(-1)!.placeholder;
  }
  const masked = mapTexts(value, maskField);
  if (found.length === 0) return { masked, found };
  // One field may repeat another's secret out of context, as a diff does with the lines of a key.
  known = [...new Set(found.map(({ value }) => value))]
    .filter(({ length }) => length >= MIN_KNOWN_LENGTH).slice(0, MAX_KNOWN);
  return { masked: mapTexts(masked, maskField), found };
}
