import { MIN_CHARS } from "./limit.ts";
import { truncateText } from "./text.ts";

export function jsonLength(value: unknown): number {
  return JSON.stringify(value)?.length ?? 0;
}

/** Fits any value into `maxChars` of JSON: by cutting its strings, or else by leaving it out. */
export function truncateValue(value: unknown, maxChars: number): unknown {
  const chars = jsonLength(value);
  if (chars <= maxChars) return value;
  for (let each = maxChars / 2; each >= MIN_CHARS; each /= 2) {
    const json = JSON.stringify(
      value,
      (_key, item) => typeof item === "string" ? truncateText(item, { maxChars: each }).text : item,
    );
    if (json.length <= maxChars) return JSON.parse(json);
  }
  return { omittedChars: chars };
}
