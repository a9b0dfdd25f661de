import { addUsage, costOf, NO_USAGE } from "../../lib/budget/usage.ts";
import { printable } from "../../lib/printable.ts";
import { formatCount } from "../../lib/quantity.ts";
import { readArguments, UsageError } from "../cli/arguments.ts";
import { USAGE_HEADING, usageCells } from "../budget/render.ts";
import { table } from "../cli/table.ts";
import { listFolder, readStart, unlessMissing, writeAll } from "../files.ts";
import type { TranscriptFormat } from "../hosts/host.ts";
import { HOSTS } from "../hosts/mod.ts";
import { type Reader, scanRequests } from "../meter/requests.ts";
import { linesWith } from "../meter/sieve.ts";

export const help = `Totals the tokens in transcript files or folders, subagents included.
Each request counts once, however many rows or files repeat it. The agent that wrote a file is
told from its first row.

Usage: hookkit usage PATH... [--json]

Example:
  hookkit usage ~/.claude/projects`;

const PROGRESS_EVERY_MS = 250;
const SIGNATURE_BYTES = 512;

export function run(args: string[]): number {
  const { words, switches } = readArguments(args, { words: Infinity, switches: ["json"] });
  if (words.length === 0) throw new UsageError("give a transcript file or folder");
  const files = [...new Set(words.flatMap((path) => transcriptsAt(path)))];

  const counted = new Map();
  const readers = new Map<TranscriptFormat, Reader>();
  const progress = progressLine();
  let usage = NO_USAGE;
  for (const [index, file] of files.entries()) {
    const format = formatOf(file);
    const reader = readers.get(format) ?? readerOf(format);
    readers.set(format, reader);
    const { damaged } = scanRequests(file, { offset: 0 }, reader, counted, (request) => {
      if (!request.estimated) usage = addUsage(usage, request.usage);
      progress.show(() =>
        `file ${index + 1} of ${files.length}, ${formatCount(costOf(usage))} tokens`
      );
    });
    if (damaged === 0) continue;
    progress.clear();
    console.error(`${printable(file)}: skipped ${damaged} rows that are not JSON`);
  }
  progress.clear();
  const totals = { total: costOf(usage), ...usage };
  console.log(
    switches.json ? JSON.stringify(totals) : table([USAGE_HEADING, usageCells(usage)], 0),
  );
  return 0;
}

function formatOf(file: string): TranscriptFormat {
  const start = readStart(file, SIGNATURE_BYTES);
  const signed = Object.values(HOSTS).find(({ transcripts }) => transcripts.signature?.test(start));
  return (signed ?? HOSTS.claude).transcripts;
}

function readerOf(format: TranscriptFormat): Reader {
  return { format, sieve: linesWith(format.markers) };
}

function workersOf(transcript: string, format: TranscriptFormat): string[] {
  const folder = format.workersFolder?.(transcript);
  if (folder !== undefined) return transcriptsBelow(folder);
  return format.searchWorkers?.(transcript).map(({ path }) => path) ?? [];
}

function transcriptsBelow(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    return isDirectory ? transcriptsBelow(path) : name.endsWith(".jsonl") ? [path] : [];
  });
}

function transcriptsAt(path: string): string[] {
  const found = unlessMissing(() => Deno.statSync(path));
  if (found === undefined) {
    throw new Error(`Cannot read ${JSON.stringify(path)}: it does not exist`);
  }
  if (!found.isDirectory) {
    if (/^\s*[^\s{]/.test(readStart(path, SIGNATURE_BYTES)) && !path.endsWith(".jsonl")) {
      throw new Error(`Cannot total ${JSON.stringify(path)}: it is not a transcript`);
    }
    return [path, ...workersOf(path, formatOf(path))];
  }
  const files = transcriptsBelow(path);
  if (files.length === 0) {
    throw new Error(`Cannot total ${JSON.stringify(path)}: it has no .jsonl file`);
  }
  return files;
}

/** A line on the terminal that appears once a scan has taken a while. */
function progressLine(): { show(text: () => string): void; clear(): void } {
  const isTerminal = Deno.stderr.isTerminal();
  const write = (text: string): void => {
    if (isTerminal) writeAll(Deno.stderr, new TextEncoder().encode(`\r\x1b[K${text}`));
  };
  let shownAt = Date.now();
  return {
    show(text) {
      if (!isTerminal || Date.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = Date.now();
      write(`Reading ${text()}`);
    },
    clear: () => write(""),
  };
}
