import { isObject } from "../json.ts";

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
