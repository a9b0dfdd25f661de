import { isAbsolute, normalize } from "pathe";

const WINDOWS_ROOT = /^([A-Za-z]:|\\\\|\/\/)/;

/** Writes a path with `/` between its parts and no `.` or `..`, resolving it against `base`. */
export function resolvePath(base: string, path: string): string {
  const isWindows = WINDOWS_ROOT.test(base) || /^[A-Za-z]:[\\/]/.test(path);
  // pathe takes each backslash for a separator, but elsewhere it is part of a name: /home/CORP\me.
  const hidden = (text: string): string => isWindows ? text : text.replaceAll("\\", "\0");
  const whole = `${hidden(isAbsolute(hidden(path)) ? path : `${base}/${path}`)}/.`;
  // Only on Windows do two slashes at the start name a server.
  const rooted = isWindows ? whole : whole.replace(/^\/+/, "/");
  return normalize(rooted).replaceAll("\0", "\\");
}

/** The folder that holds a path; the root is its own parent. */
export function parentOf(path: string): string {
  // pathe would go from the root of a drive to `/`.
  return /^[A-Za-z]:[\\/]?$/.test(path) ? path : resolvePath(path, "..");
}

/** The part of a resolved path below a resolved folder, or `undefined` when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  const start = `${path}/`.slice(0, prefix.length);
  const isSame = ignoresCase(folder)
    ? start.toLowerCase() === prefix.toLowerCase()
    : start === prefix;
  return isSame ? path.slice(prefix.length) : undefined;
}

/** Tells whether two resolved paths are one, as their system compares them. */
export function samePath(one: string, other: string): boolean {
  return pathWithin(one, other) === "";
}

/** On Windows, names that differ only in case are the same. */
export function ignoresCase(path: string): boolean {
  return WINDOWS_ROOT.test(path);
}

/** A path as rules name it: relative to the folder when inside it, else in full. */
export function nameInFolder(folder: string, path: string): string {
  const full = resolvePath(folder, path);
  return pathWithin(resolvePath(folder, "."), full) ?? full;
}
