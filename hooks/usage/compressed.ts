// Codex keeps old transcripts as `.jsonl.zst`.
import { Decompress } from "fzstd";
import { readStart } from "../files.ts";
import type { ByteSource } from "../meter/scan.ts";

const PACKED_BYTES = 1 << 14;

function unpacking(file: ByteSource): ByteSource {
  const blocks: Uint8Array[] = [];
  const stream = new Decompress((block) => block.length > 0 && blocks.push(block));
  let hasEnded = false;
  return {
    readSync(buffer) {
      while (blocks.length === 0 && !hasEnded) {
        const packed = new Uint8Array(PACKED_BYTES);
        const count = file.readSync(packed);
        hasEnded = count === null;
        stream.push(packed.subarray(0, count ?? 0), hasEnded);
      }
      const block = blocks.shift();
      if (block === undefined) return null;
      if (block.length > buffer.length) blocks.unshift(block.subarray(buffer.length));
      buffer.set(block.subarray(0, buffer.length));
      return Math.min(block.length, buffer.length);
    },
  };
}

/** Hands a file's bytes to `read`, unpacked if it is compressed. */
export function withBytesOf<T>(path: string, read: (source: ByteSource) => T): T {
  const file = Deno.openSync(path);
  try {
    return read(path.endsWith(".zst") ? unpacking(file) : file);
  } finally {
    file.close();
  }
}

/** Like `readStart`, for a file that may be compressed. */
export function readUnpackedStart(path: string, bytes: number): string {
  if (!path.endsWith(".zst")) return readStart(path, bytes);
  const buffer = new Uint8Array(bytes);
  const count = withBytesOf(path, (source) => source.readSync(buffer));
  return new TextDecoder().decode(buffer.subarray(0, count ?? 0));
}
