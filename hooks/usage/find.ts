import { resolvePath } from "../../lib/paths.ts";
import { listFolder, readStart, unlessMissing } from "../files.ts";
import { hostOf, isChatDocument, USAGE_HOSTS } from "./hosts.ts";

const ROWS_FILE = /\.jsonl(\.zst)?$/;

/** The transcripts at some paths, with their subagents'. With no path, those of every host. */
export function findTranscripts(paths: string[]): string[] {
  if (paths.length > 0) return [...new Set(paths.flatMap(transcriptsAt))];
  const folders = USAGE_HOSTS.flatMap((host) => host.folders());
  const files = folders.flatMap((folder) => transcriptsBelow(resolvePath(Deno.cwd(), folder)));
  if (files.length > 0) return files;
  throw new Error(
    `Cannot find a transcript. Give a path, as none is in:\n  ${folders.join("\n  ")}`,
  );
}

function transcriptsBelow(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    if (isDirectory) return transcriptsBelow(path);
    return ROWS_FILE.test(name) || isChatDocument(path) ? [path] : [];
  });
}

function transcriptsAt(given: string): string[] {
  const [path, quoted] = [resolvePath(Deno.cwd(), given), JSON.stringify(given)];
  const found = unlessMissing(() => Deno.statSync(path));
  if (found === undefined) throw new Error(`Cannot read ${quoted}: it does not exist`);
  if (found.isDirectory) {
    const files = transcriptsBelow(path);
    if (files.length === 0) throw new Error(`Cannot total ${quoted}: it has no .jsonl file`);
    return files;
  }
  const startsWithRow = /^\s*(\{ *"|$)/.test(readStart(path, 512));
  if (!ROWS_FILE.test(path) && !startsWithRow && !isChatDocument(path)) {
    throw new Error(`Cannot total ${quoted}: it is not a transcript`);
  }
  return [path, ...hostOf(path).subagentFiles(path).map((file) => file.path)];
}
