import { countLineEnds, headOf, tailOf } from "./boundary.ts";
import { costOf, type Limit, limitOf, type LimitOptions } from "./limit.ts";
import { adviceFor, type Ends, endsOf, MAX_TAIL, notice, originalOf } from "./notice.ts";

/** What to keep of a text that is too long, and where the rest can be found. */
export interface KeepOptions {
  /** `head`, the default, keeps the beginning. `ends` also keeps the last lines. */
  keep?: "head" | "ends";
  /** A file in which the caller keeps the original, for the notice to name. */
  savedAt?: string;
  /** What the notice says in place of how to read on. */
  advice?: string;
}

/** The limit, and what to keep. */
export interface TruncateOptions extends LimitOptions, KeepOptions {}

/** A text that is within its limit. */
export interface Truncated {
  /** The input itself, or what is kept of it with a notice. */
  text: string;
  /** Whether anything was cut. */
  truncated: boolean;
}

/** Keeps what fits of an original beside a notice. `firstLine` is the number of its first line. */
export function cut(original: Ends, limit: Limit, options: KeepOptions, firstLine = 1): string {
  const { start, end, length } = original;
  const roomBeside = (advice: string): number =>
    limit.room - costOf(`\n${notice(firstLine + length, length, length, advice)}\n`, limit);
  const preferred = options.advice ?? adviceFor(original.savedAt ?? options.savedAt);
  const advice = roomBeside(preferred) >= 0 ? preferred : adviceFor();
  const room = roomBeside(advice);

  const tailRoom = Math.min(Math.floor(room / 2), MAX_TAIL);
  const tail = options.keep === "ends" ? tailOf(end, { ...limit, room: tailRoom }) : "";
  const head = headOf(start, { ...limit, room: room - costOf(tail, limit) });
  const omitted = length - head.length - tail.length;
  const line = firstLine + countLineEnds(head);
  return `${head}\n${notice(line, omitted, length, advice)}\n${tail}`.toWellFormed();
}

/** Truncates a text of which only the ends are at hand. `start` must reach past the limit. */
export function truncateEnds(text: Ends, limit: Limit, options: KeepOptions): Truncated {
  if (costOf(text.start, limit) > limit.room) {
    const shorter = cut(originalOf(text), limit, options);
    // A few dense characters can cost more than the limit, and yet be fewer than a notice has.
    if (shorter.length < text.length) return { text: shorter, truncated: true };
  }
  return { text: text.start, truncated: false };
}

/**
 * Cuts a text to a limit, on a line where it can, and says in a notice what is missing.
 *
 * @example
 * ```ts
 * import { truncateText } from "@hookkit/core";
 * import { assert } from "@std/assert";
 *
 * const log = "compiling\n".repeat(1000) + "exit code 137";
 * const { text, truncated } = truncateText(log, { maxChars: 500, keep: "ends" });
 * assert(truncated && text.length <= 500);
 * assert(text.includes("of 10,013 characters omitted") && text.endsWith("\nexit code 137"));
 * ```
 */
export function truncateText(text: string, options: TruncateOptions): Truncated {
  return truncateEnds(endsOf(text), limitOf(options), options);
}
