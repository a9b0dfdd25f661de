import { assert, assertEquals, assertThrows } from "@std/assert";
import { HOSTS } from "../../hooks/hosts/mod.ts";
import { finderOf } from "../../hooks/meter/finder.ts";
import { linesWith } from "../../hooks/meter/sieve.ts";

/** The text at the start of a buffer of whole words, with this many to spare. */
function bytesOf(text: string, spare = 0) {
  const encoded = new TextEncoder().encode(text);
  const buffer = new Uint8Array(4 * (Math.ceil(encoded.length / 4) + spare));
  buffer.set(encoded);
  return buffer.subarray(0, encoded.length);
}

Deno.test("a marker of any length is found at every alignment, also at the very end", () => {
  for (let length = 7; length <= 24; length++) {
    const marker = '"abcdefghijklmnopqrstuvw'.slice(0, length);
    const find = finderOf([marker, '"another, and longer, marker"']);
    for (let before = 0; before < 48; before++) {
      for (const from of [0, before]) {
        const found = find(bytesOf(" ".repeat(before) + marker), from);
        assert(before <= found && found < before + length, `${marker} after ${before}`);
      }
    }
  }
});

Deno.test("a part of a marker is not the marker", () => {
  const find = finderOf(['put_tokens"', '"compactMetadata"']);
  assertEquals(find(bytesOf('put_tokens\\" tokens" "compact"  '), 0), -1);
});

Deno.test("the same lines are kept of a short text as of a long one", () => {
  const text = 'a "marker" → b\nnone\n\n"marker""marker"\r\nlast "marker"';
  const kept = (padding: string) =>
    linesWith(['"marker"'])(bytesOf(`${padding}\n${text}`)).map((line) => line.trim());
  assertEquals(kept(""), ['a "marker" → b', '"marker""marker"', 'last "marker"']);
  assertEquals(kept("x".repeat(1 << 20)), kept(""));
});

Deno.test("every host's markers are long enough to be searched for in bytes", () => {
  for (const { markers } of Object.values(HOSTS).flatMap((host) => host.transcripts ?? [])) {
    for (const marker of markers) assert(finderOf(markers)(bytesOf(marker), 0) >= 0, marker);
  }
  assertThrows(() => finderOf(['"id":']), RangeError, "too short");
});
