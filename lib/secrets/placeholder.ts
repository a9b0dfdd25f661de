import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { kindOfToken } from "./tokens.ts";

export const PLACEHOLDER = /\[secret:[a-z]+:[\da-f]{6}\]/g;

/** Depends on the value, not on where it stood. Without the key, a guess cannot be tested. */
export function placeholderOf(value: string, key: string): string {
  const encoder = new TextEncoder();
  const digest = hmac(sha256, encoder.encode(key), encoder.encode(value));
  const digits = [...digest.subarray(0, 3)].map((byte) => byte.toString(16).padStart(2, "0"));
  return `[secret:${kindOfToken(value) ?? "value"}:${digits.join("")}]`;
}
