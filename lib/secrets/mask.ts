import { findSecrets } from "./find.ts";
import { placeholderOf } from "./placeholder.ts";

/** How secrets are masked. */
export interface MaskOptions {
  /** A random text of the user's. Without one, a short password can be found by guessing. */
  key?: string;
  /** Values to mask wherever they turn up, whatever stands beside them. */
  known?: readonly string[];
}

/** A secret and what stands in its place. Do not log or store it. */
export interface FoundSecret {
  /** Such as `[secret:github:3f9a1c]`. */
  placeholder: string;
  /** The characters that were replaced, exactly as they were written. */
  value: string;
}

/** A text without its secrets. */
export interface Masked {
  /** The text, with a placeholder for each secret. */
  text: string;
  /** Each distinct secret, once. */
  found: FoundSecret[];
}

/**
 * Masks the part of a text between two positions, with the rest as its context. A secret that
 * reaches past `to` is taken whole, so `end` says where the part really ended.
 */
export function maskPart(
  text: string,
  from: number,
  to: number,
  { key = "", known }: MaskOptions,
): Masked & { end: number } {
  const placeholders = new Map<string, string>();
  const length = text.length;
  let charsAfter = length - to;
  // A placeholder can bring a name and a value closer together, so look until nothing is left.
  for (;;) {
    const limit = text.length - charsAfter;
    const spans = findSecrets(text, known).filter(({ start, end }) => end > from && start < limit);
    if (spans.length === 0) break;
    let [masked, copied] = ["", 0];
    for (const span of spans) {
      const start = Math.max(span.start, from);
      const value = text.slice(start, span.end);
      if (!placeholders.has(value)) placeholders.set(value, placeholderOf(value, key));
      masked += text.slice(copied, start) + placeholders.get(value);
      copied = span.end;
    }
    charsAfter = Math.min(charsAfter, text.length - copied);
    text = masked + text.slice(copied);
  }
  return {
    text: text.slice(from, text.length - charsAfter),
    found: [...placeholders].map(([value, placeholder]) => ({ placeholder, value })),
    end: length - charsAfter,
  };
}

/**
 * Replaces tokens, passwords and private keys with placeholders, the same for the same value.
 * Masking the result again changes nothing. Mask before you truncate: half a secret may not look
 * like one.
 *
 * @example
 * ```ts
 * import { maskSecrets } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const password = crypto.randomUUID();
 * const { text, found } = maskSecrets(`PORT=80\nDB_PASSWORD=${password}`, { key: "a random key" });
 * assertEquals(text, `PORT=80\nDB_PASSWORD=${found[0].placeholder}`);
 * assertEquals(found[0].value, password);
 * ```
 */
export function maskSecrets(text: string, options: MaskOptions = {}): Masked {
  if (typeof text !== "string") throw new TypeError(`Cannot mask a ${typeof text}: give a string`);
  const masked = maskPart(text, 0, text.length, options);
  return { text: masked.text, found: masked.found };
}
