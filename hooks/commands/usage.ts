import { messageOf } from "../../lib/json.ts";
import type { OwnPrices } from "../../lib/prices/price.ts";
import { printable } from "../../lib/printable.ts";
import { formatCount, parseDuration } from "../../lib/quantity.ts";
import { oneOf, parseValue, readArguments } from "../cli/arguments.ts";
import { loadConfig } from "../config.ts";
import { findTranscripts } from "../usage/find.ts";
import { progressLine } from "../usage/progress.ts";
import { readTranscript, type Transcript } from "../usage/read.ts";
import { render } from "../usage/render.ts";
import { GROUPINGS, reportOf } from "../usage/report.ts";
import { sessionsOf } from "../usage/sessions.ts";

export const help = `Totals the tokens and dollars in transcripts, subagents included. With no path,
it reads all those of Claude Code, Codex and Gemini CLI. Each request counts
once, however many rows or files repeat it.

Usage: hookkit usage [PATH...] [--by GROUP] [--since DURATION] [--json]

  --by GROUP        A row for each day, model, project, session or agent
  --since DURATION  Only the last 12h, 7d and so on

Example:
  hookkit usage --by day --since 7d`;

export function run(args: string[]): number {
  const { words, values, switches } = readArguments(args, {
    words: Infinity,
    values: ["by", "since"],
    switches: ["json"],
  });
  const by = parseValue("--by", values.by, oneOf(GROUPINGS));
  const from = Date.now() - (parseValue("--since", values.since, parseDuration) ?? Infinity);
  const own = ownPrices();

  const files = findTranscripts(words);
  const transcripts = readAll(files);
  const report = reportOf(sessionsOf(transcripts, own), { by, from, own });
  const isComplete = transcripts.length === files.length;
  report.lowerBound ||= !isComplete;
  console.log(switches.json ? JSON.stringify(report) : render(report, by));
  return isComplete ? 0 : 1;
}

/** The user's `budget.prices`. */
function ownPrices(): OwnPrices {
  return loadConfig("", undefined).config.budget.prices ?? {};
}

/** A file that cannot be read is named and left out. */
function readAll(files: string[]): Transcript[] {
  const progress = progressLine();
  function warn(file: string, problem: string): void {
    progress.clear();
    console.error(printable(`${file}: ${problem}`));
  }
  const transcripts = files.flatMap((file, index) => {
    const text = () => `Reading file ${formatCount(index + 1)} of ${formatCount(files.length)}`;
    try {
      const transcript = readTranscript(file, () => progress.show(text));
      if (transcript.damaged > 0) {
        warn(file, `skipped ${transcript.damaged} rows that are not JSON`);
      }
      return [transcript];
    } catch (error) {
      warn(file, `skipped, as it cannot be read: ${messageOf(error)}`);
      return [];
    }
  });
  progress.clear();
  return transcripts;
}
