import { resolvePath } from "../../lib/paths.ts";
import { parseCount } from "../../lib/quantity.ts";
import { type Limit, limitOf } from "../../lib/truncate/limit.ts";
import { END_CHARS, type Ends } from "../../lib/truncate/notice.ts";
import { truncateEnds } from "../../lib/truncate/text.ts";
import { oneOf, parseValue, readArguments } from "../cli/arguments.ts";
import { unlessMissing, writeAll } from "../files.ts";

export const help = `Cuts a file, or standard input, to a size that a model can take.

Usage: hookkit truncate [FILE] [--max-chars N] [--context-window TOKENS] [--keep head|ends]

  --max-chars N            the most characters to print, notice included (at least 200)
  --context-window TOKENS  print at most 30% of a window of this size (default: 200k)
  --keep head|ends         keep the beginning (default), or the last lines as well

Example:
  npm test 2>&1 | hookkit truncate --max-chars 8k --keep ends`;

/** Reads to the end, and holds on to no more than a cut can need. */
function readEnds(input: Pick<Deno.FsFile, "readSync">, limit: Limit): Ends {
  const text = { start: "", end: "", length: 0 };
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(1 << 16);
  for (let count: number | null = 0; count !== null;) {
    count = input.readSync(buffer);
    const piece = decoder.decode(buffer.subarray(0, count ?? 0), { stream: count !== null });
    if (text.length <= limit.room) text.start += piece;
    text.end = (piece.length < END_CHARS ? text.end + piece : piece).slice(-END_CHARS);
    text.length += piece.length;
  }
  return text;
}

export function run(args: string[]): number {
  const { words: [file = "-"], values } = readArguments(args, {
    words: 1,
    values: ["max-chars", "context-window", "keep"],
  });
  const count = (flag: "max-chars" | "context-window"): number | undefined =>
    parseValue(`--${flag}`, values[flag], (text) => {
      const value = parseCount(text);
      limitOf(flag === "max-chars" ? { maxChars: value } : { contextWindowTokens: value });
      return value;
    });
  const limit = limitOf({
    maxChars: count("max-chars"),
    contextWindowTokens: count("context-window"),
  });
  const keep = parseValue("--keep", values.keep, oneOf(["head", "ends"] as const));

  const stat = file === "-" ? undefined : unlessMissing(() => Deno.statSync(file));
  if (file !== "-" && (stat?.isDirectory ?? true)) {
    throw new Error(`Cannot truncate ${JSON.stringify(file)}: there is no such file`);
  }
  const input = stat ? Deno.openSync(file) : Deno.stdin;
  const savedAt = stat?.isFile ? resolvePath(Deno.cwd(), file) : undefined;
  const { text } = truncateEnds(readEnds(input, limit), limit, { keep, savedAt });
  try {
    writeAll(Deno.stdout, new TextEncoder().encode(text));
  } catch (error) {
    // A reader such as `head` may leave once it has enough.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
  return 0;
}
