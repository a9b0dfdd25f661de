/** Writes a path with `/` between its parts and no `.` or `..`, resolving it against `base`. */
export function resolvePath(base: string, path: string): string {
  const isWindows = /^([A-Za-z]:|\\\\)/.test(base) || /^[A-Za-z]:[\\/]/.test(path);
  const slashed = (text: string): string => isWindows ? text.replaceAll("\\", "/") : text;
  const whole = /^([A-Za-z]:)?\//.test(slashed(path)) ? path : `${base}/${path}`;
  const [, root, rest] = /^((?:[A-Za-z]:)?\/{0,2})(.*)$/s.exec(slashed(whole))!;
  const parts: string[] = [];
  for (const part of rest.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return (isWindows ? root : root.slice(0, 1)) + parts.join("/");
}

/** The folder that holds a path; the root is its own parent. */
export function parentOf(path: string): string {
  return resolvePath(path, "..");
}

/** The part of a resolved path below a resolved folder, or `undefined` when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  if (path === folder) return "";
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** A path as rules name it: relative to the folder when inside it, else in full. */
export function nameInFolder(folder: string, path: string): string {
  const full = resolvePath(folder, path);
  return pathWithin(resolvePath(folder, "."), full) ?? full;
}
