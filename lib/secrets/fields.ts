import { isObject } from "../json.ts";
import { type FoundSecret, type MaskOptions, maskSecrets } from "./mask.ts";
import { kindOfName } from "./names.ts";
import { placeholderOf } from "./placeholder.ts";
import { isSecretValue } from "./values.ts";

/** A shorter value turns up in ordinary text by chance. */
export const MIN_KNOWN_LENGTH = 8;
/** Each known value costs one more search of the text. */
export const MAX_KNOWN = 200;

/** Ids and signatures, which a provider needs back exactly as it gave them. */
const OPAQUE = /^(?:type|id|tool_use_id|toolCallId|responseId|signature|\w+Signature)$/;
const ENCODED = /^(?:image|audio|base64|redacted_thinking)$/;

/** A copy with each string changed, except ids and media. What does not change is not copied. */
export function mapTexts<T>(
  value: T,
  change: (text: string, name: string) => string,
  name = "",
): T {
  if (typeof value === "string") return change(value, name) as T;
  if (Array.isArray(value)) {
    const items = value.map((item) => mapTexts(item, change, name));
    return items.every((item, at) => item === value[at]) ? value : items as T;
  }
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  const isMessagePart = "role" in value || "type" in value;
  const fields = Object.entries(value).map(([field, item]): [string, unknown] => {
    const isKept = isMessagePart && OPAQUE.test(field) || field === "base64" ||
      field === "image_data" ||
      field === "stdout" && value.isImage ||
      field === "data" && ENCODED.test(String(value.type));
    return [field, isKept ? item : mapTexts(item, change, field)];
  });
  return fields.every(([field, item]) => item === value[field])
    ? value
    : Object.fromEntries(fields) as T;
}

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
