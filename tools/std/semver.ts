// Stands in for @std/semver. Only the parser and comparison are loaded, to keep the bundle small.
import Version from "npm:semver@7.7.3/classes/semver.js";

export interface SemVer {
  major: number;
  minor: number;
  patch: number;
  prerelease?: (string | number)[];
  build?: string[];
}

export function parse(text: string): SemVer {
  const { major, minor, patch, prerelease, build } = new Version(text);
  return { major, minor, patch, prerelease, build };
}

export function tryParse(text: string): SemVer | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export function format({ major, minor, patch, prerelease = [], build = [] }: SemVer): string {
  const part = (mark: string, ids: unknown[]) => ids.length > 0 ? mark + ids.join(".") : "";
  return `${major}.${minor}.${patch}${part("-", prerelease)}${part("+", build)}`;
}

export function greaterOrEqual(left: SemVer, right: SemVer): boolean {
  return new Version(format(left)).compare(format(right)) >= 0;
}
