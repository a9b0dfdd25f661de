// Reading what a host sends.

import { isObject, type JsonObject } from "../lib/json.ts";
import { refuseDeepNesting } from "../lib/nesting.ts";

const MAX_PAYLOAD_BYTES = 256 << 20;
const TOO_LARGE = "the payload is larger than 256 MB";

export function readToEnd(input: Pick<Deno.FsFile, "readSync">): string {
  let buffer = new Uint8Array(1 << 16);
  let size = 0;
  for (let count; (count = input.readSync(buffer.subarray(size))) !== null;) {
    size += count;
    if (size > MAX_PAYLOAD_BYTES) throw new RangeError(TOO_LARGE);
    if (size < buffer.length) continue;
    const larger = new Uint8Array(Math.min(16 * size + 1, MAX_PAYLOAD_BYTES + 1));
    larger.set(buffer);
    buffer = larger;
  }
  return new TextDecoder().decode(buffer.subarray(0, size));
}

export async function* readLines(input: Pick<Deno.FsFile, "read">): AsyncGenerator<string> {
  const [buffer, decoder] = [new Uint8Array(1 << 16), new TextDecoder()];
  let line = "";
  for (let count; (count = await input.read(buffer)) !== null;) {
    const [rest, ...following] = decoder.decode(buffer.subarray(0, count), { stream: true }).split(
      "\n",
    );
    line += rest;
    if (line.length > MAX_PAYLOAD_BYTES) throw new RangeError(TOO_LARGE);
    for (const next of following) {
      yield line;
      line = next;
    }
  }
}

export function parsePayload(source: string): JsonObject {
  refuseDeepNesting(source);
  let payload: unknown;
  try {
    payload = JSON.parse(source);
  } catch {
    // The parser's own message quotes the payload, which may hold a secret.
    throw new SyntaxError(`the payload is not JSON (${source.length} characters)`);
  }
  if (!isObject(payload)) throw new TypeError("the payload is not a JSON object");
  return payload;
}
