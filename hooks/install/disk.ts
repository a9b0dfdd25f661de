import { parentOf, resolvePath } from "../../lib/paths.ts";
import { listFolder, replaceFile, unlessMissing } from "../files.ts";

/** Reads text that is to be written back: a byte order mark stays, and bad UTF-8 is an error. */
export function readExactly(path: string): string | undefined {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  return unlessMissing(() => decoder.decode(Deno.readFileSync(path)));
}

export function isLink(path: string): boolean {
  return unlessMissing(() => Deno.lstatSync(path))?.isSymlink ?? false;
}

/** Writes a file whole or not at all, through any symbolic link, and keeps its mode. */
export function writeThrough(path: string, text: string, newMode = 0o600): void {
  const real = followLinks(path);
  const mode = (unlessMissing(() => Deno.statSync(real))?.mode ?? newMode) & 0o7777;
  Deno.mkdirSync(parentOf(real), { recursive: true });
  replaceFile(real, (temporary) => {
    // Settings can hold keys, so the file is private until it has its mode.
    Deno.writeTextFileSync(temporary, "", { mode: 0o600 });
    Deno.writeTextFileSync(temporary, text, { mode });
  });
}

export function removeAll(path: string): void {
  unlessMissing(() => Deno.removeSync(path, { recursive: true }));
}

export function removeIfEmpty(folder: string): void {
  if (!isLink(folder) && listFolder(folder).length === 0) {
    unlessMissing(() => Deno.removeSync(folder));
  }
}

/** Like `realPath`, but a link may point to a file that is not there yet. */
function followLinks(path: string): string {
  const real = unlessMissing(() => Deno.realPathSync(path));
  if (real !== undefined || !isLink(path)) return real ?? path;
  return followLinks(resolvePath(Deno.realPathSync(parentOf(path)), Deno.readLinkSync(path)));
}
