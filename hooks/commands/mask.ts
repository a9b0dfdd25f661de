import { maskPieces } from "../../lib/secrets/stream.ts";
import { readArguments } from "../cli/arguments.ts";
import { unlessMissing, writeAll } from "../files.ts";
import { envSecrets } from "../secrets/env_files.ts";
import { userKey } from "../secrets/key.ts";
import { systemServices } from "../system.ts";

export const help = `Prints a file, or standard input, with placeholders for its secrets.

Usage: hookkit mask [FILE]

The secrets in this folder's .env files are masked wherever they turn up.

Example:
  docker compose config | hookkit mask`;

function* readPieces(input: Pick<Deno.FsFile, "readSync">): Iterable<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const buffer = new Uint8Array(1 << 18);
  for (let count: number | null = 0; count !== null;) {
    count = input.readSync(buffer);
    try {
      yield decoder.decode(buffer.subarray(0, count ?? 0), { stream: count !== null });
    } catch (cause) {
      // Secrets in another encoding would pass unseen.
      throw new Error("Cannot mask the input: it is not UTF-8 text", { cause });
    }
  }
}

export async function run(args: string[]): Promise<number> {
  const { words: [file = "-"] } = readArguments(args, { words: 1 });
  if (file !== "-" && (unlessMissing(() => Deno.statSync(file))?.isDirectory ?? true)) {
    throw new Error(`Cannot mask ${JSON.stringify(file)}: there is no such file`);
  }
  const pieces = readPieces(file === "-" ? Deno.stdin : Deno.openSync(file));
  const key = await userKey(systemServices().store);
  try {
    for (const text of maskPieces(pieces, { key, known: envSecrets(Deno.cwd()) })) {
      writeAll(Deno.stdout, new TextEncoder().encode(text));
    }
  } catch (error) {
    // A reader such as `head` may leave once it has enough.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
  return 0;
}
