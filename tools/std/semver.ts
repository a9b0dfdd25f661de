// Stands in for @std/semver. Every hook call loads it, and npm:semver would cost 2 ms.
import { compareVersions } from "npm:compare-versions@6.1.1";

export interface SemVer {
  major: number;
  minor: number;
  patch: number;
  prerelease?: (string | number)[];
  build?: string[];
}

const VERSION =
  /^v?(\d+)\.(\d+)\.(\d+)(?:-([\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*))?(?:\+([\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*))?$/;

export function tryParse(text: string): SemVer | undefined {
  const match = VERSION.exec(text.trim());
  if (match === null) return undefined;
  const [major, minor, patch] = match.slice(1, 4).map(Number);
  const [prerelease, build] = match.slice(4).map((part) => part?.split(".") ?? []);
  return { major, minor, patch, prerelease, build };
}

export function parse(text: string): SemVer {
  const version = tryParse(text);
  if (version === undefined) throw new TypeError(`Cannot parse version: ${text}`);
  return version;
}

export function format({ major, minor, patch, prerelease = [], build = [] }: SemVer): string {
  const part = (mark: string, ids: unknown[]) => ids.length > 0 ? mark + ids.join(".") : "";
  return `${major}.${minor}.${patch}${part("-", prerelease)}${part("+", build)}`;
}

export function greaterOrEqual(left: SemVer, right: SemVer): boolean {
  const ahead = left.major - right.major || left.minor - right.minor || left.patch - right.patch;
  return (ahead || compareVersions(format(left), format(right))) >= 0;
}
