import { assert, assertEquals } from "@std/assert";
import { finderOf } from "../../hooks/transcripts/finder.ts";

const find = finderOf(['put_tokens"', '"compactMetadata"']);
const bytesOf = (text: string) => new TextEncoder().encode(text);

Deno.test("a marker is found at every alignment, also at the very end", () => {
  for (const marker of ['put_tokens"', '"compactMetadata"']) {
    for (let before = 0; before < 40; before++) {
      const buffer = new Uint8Array(64);
      buffer.set(bytesOf(" ".repeat(before) + marker));
      const found = find(buffer.subarray(0, before + marker.length), before);
      assert(before <= found && found < before + marker.length, `${marker} after ${before}`);
    }
  }
});

Deno.test("a part of a marker is not the marker", () => {
  assertEquals(find(bytesOf('put_tokens\\" tokens" "compact"  '), 0), -1);
});
