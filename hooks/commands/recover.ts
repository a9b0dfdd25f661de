import { resolvePath } from "../../lib/paths.ts";
import { printable } from "../../lib/printable.ts";
import { countOf, formatCount, parseCount } from "../../lib/quantity.ts";
import { limitOf } from "../../lib/truncate/limit.ts";
import { parseValue, readArguments } from "../cli/arguments.ts";
import { carryOver } from "../engine/carry_over.ts";
import { replaceFile, unlessMissing } from "../files.ts";
import { recoverClaude } from "../hosts/claude/recover.ts";
import { findSession } from "../recover/find.ts";
import { appendRows, type Recovery, type Rows } from "../recover/rows.ts";
import { recoverTree } from "../recover/tree.ts";
import { systemServices } from "../system.ts";

export const help = `Revives a session that has become too long to send.

Usage: hookkit recover [SESSION_FILE | SESSION_ID] [--context-window TOKENS] [--dry-run] [--json]

With no session named, it takes this folder's latest. A Claude Code transcript is copied to a new
session beside it. A pi or OpenClaw session gets a new branch. Nothing is removed. Close the
session first.

  --context-window TOKENS  the size of the window (default: that of the session's model)
  --dry-run                say what would be shortened, and write nothing
  --json                   print the outcome as JSON

Example:
  hookkit recover`;

const NOUNS = {
  results: "tool result",
  inputs: "tool input",
  images: "image",
  pastes: "pasted text",
  toolIds: "invalid tool id",
};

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

function describe({ counts, path }: Recovery): string {
  const kinds = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const count = counts[kind as keyof typeof NOUNS];
    return count ? [countOf(count, noun)] : [];
  });
  const sizes = ` from ${formatCount(counts.charsBefore)} to ${
    formatCount(counts.charsAfter)
  } characters`;
  return `${kinds.join(", ")}${counts.charsBefore > 0 ? sizes : ""} in ${printable(path)}`;
}

/** A file wins over a session's id of the same spelling. */
function locate(name: string | undefined): string {
  if (name !== undefined && unlessMissing(() => Deno.statSync(name))?.isFile) return name;
  const found = findSession(name);
  if (found !== undefined) return found;
  throw new Error(
    name === undefined
      ? "Cannot recover: this folder has no session. Run it where the session was started, or name one"
      : `Cannot recover ${JSON.stringify(name)}: there is no such file or session`,
  );
}

export async function run(args: string[]): Promise<number> {
  const { words: [name], values, switches } = readArguments(args, {
    words: 1,
    values: ["context-window"],
    switches: ["dry-run", "json"],
  });
  const options = {
    contextWindowTokens: parseValue("--context-window", values["context-window"], parseWindow),
  };
  const file = locate(name);
  const source = resolvePath(Deno.cwd(), Deno.realPathSync(file));
  const { size } = Deno.statSync(source);
  const recovery = recoverTree(source, options) ?? await recoverClaude(source, options);
  if (recovery === undefined) {
    const why = "it is not the JSONL of a Claude Code, pi or OpenClaw session";
    throw new Error(`Cannot recover ${JSON.stringify(file)}: ${why}`);
  }

  const { path, sessionId, rows, counts, next } = recovery;
  const madeBefore = path !== source && unlessMissing(() => Deno.statSync(path)) !== undefined;
  const changed = rows !== undefined && !madeBefore && !switches["dry-run"];
  if (changed) write(path, rows, source, size);
  if (changed && path !== source) await carryOver(systemServices(), source, sessionId, path);

  const did = madeBefore ? "An earlier run shortened" : changed ? "Shortened" : "Would shorten";
  const tokens = `about ${formatCount(counts.tokensAfter)} tokens, for a window of ${
    formatCount(counts.contextWindowTokens)
  }`;
  if (switches.json) console.log(JSON.stringify({ changed, path, sessionId, ...counts }));
  else {
    console.log(
      rows ? `${did} ${describe(recovery)}` : `Nothing was written to ${printable(path)}`,
    );
    const hint = "If it is still too long, give a smaller --context-window.";
    if (counts.fits) console.log(`That leaves ${tokens}. ${hint}`);
    if (counts.fits && (changed || madeBefore)) console.log(next);
  }
  if (counts.fits) return 0;
  console.error(
    `The session still does not fit: it has ${tokens}, and nothing more can be shortened. ` +
      "Go on with a model that has a larger window, or start a new session.",
  );
  return 1;
}
