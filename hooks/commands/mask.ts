import { maskPieces } from "../../lib/secrets/stream.ts";
import { readArguments } from "../cli/arguments.ts";
import { unlessMissing, writeAll } from "../files.ts";
import { knownValues, maskedEnvFiles } from "../secrets/env_files.ts";
import { userKey } from "../secrets/key.ts";
import { readPieces } from "../secrets/masking.ts";
import { systemServices } from "../system.ts";

export const help = `Prints a file, or standard input, with placeholders for its secrets.

Usage: hookkit mask [FILE]

The secrets in this folder's .env files are masked wherever they turn up.

Example:
  docker compose config | hookkit mask`;

export async function run(args: string[]): Promise<number> {
  const { words: [file = "-"] } = readArguments(args, { words: 1 });
  if (file !== "-" && (unlessMissing(() => Deno.statSync(file))?.isDirectory ?? true)) {
    throw new Error(`Cannot mask ${JSON.stringify(file)}: there is no such file`);
  }
  const pieces = readPieces(file === "-" ? Deno.stdin : Deno.openSync(file), true);
  const key = await userKey(systemServices().store);
  const known = knownValues(maskedEnvFiles(Deno.cwd(), key).flatMap(({ found }) => found));
  try {
    for (const text of maskPieces(pieces, { key, known })) {
      writeAll(Deno.stdout, new TextEncoder().encode(text));
    }
  } catch (error) {
    // A reader such as `head` may leave once it has enough.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
  return 0;
}
