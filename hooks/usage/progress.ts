import { writeAll } from "../files.ts";

const EVERY_MS = 250;

/** A line on the terminal that appears once the work has taken a while. */
export function progressLine(): { show(text: () => string): void; clear(): void } {
  const isTerminal = Deno.stderr.isTerminal();
  const write = (text: string): void => {
    if (isTerminal) writeAll(Deno.stderr, new TextEncoder().encode(`\r\x1b[K${text}`));
  };
  let shownAt = Date.now();
  return {
    show(text) {
      if (!isTerminal || Date.now() - shownAt < EVERY_MS) return;
      shownAt = Date.now();
      write(text());
    },
    clear: () => write(""),
  };
}
