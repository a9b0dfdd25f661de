import { resolvePath } from "../lib/paths.ts";

/** Runs a file operation, and gives `undefined` when the file is not there. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** A path that is not valid, or lies in a folder that cannot be searched, is no file either. */
export function isFile(path: string): boolean {
  try {
    return Deno.statSync(path).isFile;
  } catch {
    return false;
  }
}

/** Reads UTF-8 text, less any byte order mark. */
export function readText(path: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(Deno.readFileSync(path)));
}

/** The text of at most the first `bytes` of a file; none when it is not there. */
export function readStart(path: string, bytes: number): string {
  const file = unlessMissing(() => Deno.openSync(path));
  try {
    const buffer = new Uint8Array(bytes);
    return new TextDecoder().decode(buffer.subarray(0, file?.readSync(buffer) ?? 0));
  } finally {
    file?.close();
  }
}

/** When a file or folder last changed, in epoch milliseconds, if it is there. */
export function lastChangeOf(path: string): number | undefined {
  return unlessMissing(() => Deno.statSync(path))?.mtime?.getTime();
}

/** The entries of a folder; none when it is not there. */
export function listFolder(path: string): Deno.DirEntry[] {
  return unlessMissing(() => [...Deno.readDirSync(path)]) ?? [];
}

/** Writes every byte, however few the system takes at a time. */
export function writeAll(out: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += out.writeSync(bytes.subarray(done));
}

/** Has `fill` make a file that then takes the place of `path`, whole or not at all. */
export function replaceFile(path: string, fill: (temporary: string) => void): void {
  const temporary = `${path}.${Deno.pid}.tmp`;
  try {
    fill(temporary);
    Deno.renameSync(temporary, path);
  } catch (error) {
    unlessMissing(() => Deno.removeSync(temporary));
    throw error;
  }
}

/** A folder's resolved path with links followed, or as it is written once the folder is gone. */
export function realFolder(path: string): string {
  return resolvePath("/", unlessMissing(() => Deno.realPathSync(path)) ?? path);
}
