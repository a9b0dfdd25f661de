import { resolvePath } from "../../lib/paths.ts";
import { printable } from "../../lib/printable.ts";
import { formatCount, parseCount } from "../../lib/quantity.ts";
import type { Shortened } from "../../lib/recover/fit.ts";
import { DEFAULT_LIMITS, limitOf } from "../../lib/truncate/limit.ts";
import { parseValue, readArguments, UsageError } from "../cli/arguments.ts";
import { carryOver } from "../engine/carry_over.ts";
import { replaceFile, unlessMissing } from "../files.ts";
import { recoverClaude } from "../hosts/claude/recover.ts";
import { appendRows, type Rows } from "../recover/rows.ts";
import { recoverTree } from "../recover/tree.ts";
import { systemServices } from "../system.ts";

export const help = `Revives a session that oversized tool results have made too long to send.

Usage: hookkit recover SESSION_FILE [--context-window TOKENS] [--dry-run] [--json]

A Claude Code transcript is copied to a new session beside it. A pi or OpenClaw session gets a
new branch. Nothing is removed. Close the session first.

  --context-window TOKENS  the size of the model's window (default: 200k)
  --dry-run                say what would be shortened, and write nothing
  --json                   print the outcome as JSON

Example:
  hookkit recover ~/.claude/projects/my-project/SESSION_ID.jsonl`;

const NOTHING_TO_DO = "No tool result is oversized, so nothing was written.\n" +
  "If the session is still too long, give a smaller --context-window.";
const NO_COUNTS = { results: 0, charsBefore: 0, charsAfter: 0 };

function parseWindow(text: string): number {
  const contextWindowTokens = parseCount(text);
  limitOf({ contextWindowTokens });
  return contextWindowTokens;
}

/** An append could be torn by a kill, so even a branch is added to a copy that is then renamed. */
function write(path: string, rows: Rows, source: string, sizeWhenRead: number): void {
  replaceFile(path, (temporary) => {
    if (path === source) Deno.copyFileSync(source, temporary);
    appendRows(temporary, rows);
    if (Deno.statSync(source).size !== sizeWhenRead) {
      throw new Error(`Cannot recover ${JSON.stringify(source)}: it is in use, close it first`);
    }
  });
}

function describe({ results, charsBefore, charsAfter }: Shortened, path: string): string {
  const sizes = `from ${formatCount(charsBefore)} to ${formatCount(charsAfter)} characters`;
  return `${results} tool result${results === 1 ? "" : "s"} ${sizes} in ${printable(path)}`;
}

export async function run(args: string[]): Promise<number> {
  const { words: [file], values, switches } = readArguments(args, {
    words: 1,
    values: ["context-window"],
    switches: ["dry-run", "json"],
  });
  if (file === undefined) throw new UsageError("name the session file");
  const contextWindowTokens = parseValue("--context-window", values["context-window"], parseWindow);
  const options = {
    contextWindowTokens: contextWindowTokens ?? DEFAULT_LIMITS.contextWindowTokens,
  };

  const refusal = (why: string): Error =>
    new Error(`Cannot recover ${JSON.stringify(file)}: ${why}`);
  const stat = unlessMissing(() => Deno.statSync(file));
  if (!stat?.isFile) throw refusal("there is no such file");
  const source = resolvePath(Deno.cwd(), Deno.realPathSync(file));
  const recovery = recoverTree(source, options) ?? await recoverClaude(source, options);
  if (recovery === undefined) {
    throw refusal("it is not the JSONL of a Claude Code, pi or OpenClaw session");
  }

  const { path, sessionId, rows, counts = NO_COUNTS, next } = recovery;
  const madeBefore = path !== source && unlessMissing(() => Deno.statSync(path)) !== undefined;
  const changed = rows !== undefined && !madeBefore && !switches["dry-run"];
  if (changed) write(path, rows, source, stat.size);
  else rows?.(() => {}); // Reading the rows is what counts them.
  if (changed && path !== source) await carryOver(systemServices(), source, sessionId, path);

  const summary = describe(counts, path);
  if (switches.json) console.log(JSON.stringify({ changed, path, sessionId, ...counts }));
  else if (rows === undefined) console.log(NOTHING_TO_DO);
  else if (madeBefore) console.log(`An earlier run shortened ${summary}\n${next}`);
  else console.log(changed ? `Shortened ${summary}\n${next}` : `Would shorten ${summary}`);
  return 0;
}
