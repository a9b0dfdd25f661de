import type { HostName } from "../../lib/core/features.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { HandlerName } from "../../lib/own/types.ts";
import type { Finding } from "./findings.ts";
import type { JsonPath } from "./json_text.ts";
import type { Shell } from "./shells.ts";

export const SCOPES = ["user", "project", "team"] as const;
export type Scope = typeof SCOPES[number];

/** Which copy of hookkit is installed, and for whom. */
export interface Target {
  scope: Scope;
  /** An absolute path with `/` separators. */
  executable: string;
  shell: Shell;
}

/** A hook of the user's own, which is installed in the same way as hookkit. */
export interface OwnHook {
  name: string;
  handlers: HandlerName[];
  /** The seconds after which the host is to give up on it. */
  timeout: number;
}

/** The name of the executable. A hook's has a prefix, so that its copy replaces no other program. */
export function programName(own?: OwnHook): string {
  return own ? `hook-${own.name}` : "hookkit";
}

/** A value in a host's settings. */
export interface Entry {
  path: JsonPath;
  value: unknown;
}

/** A folder of files that a host loads into its own process. */
export interface Plugin {
  folder: string;
  /** Text by relative path, in the order of writing: the manifest goes last. */
  files: Record<string, string>;
  /** Command hooks do the whole job when it is missing. */
  optional: boolean;
}

/** What `install`, `uninstall` and `doctor` need to know of a host. It writes nothing itself. */
export interface Installer {
  /** Also the name of the host's program, which `doctor` asks for its version. */
  host: HostName;
  title: string;
  /** What is installed, if not hookkit. */
  own?: OwnHook;
  /** The same for a hook of the user's own, on a host that has command hooks. */
  forOwn?(own: OwnHook): Installer;
  scopes: readonly Scope[];
  /** The JSON file to edit. */
  settingsFile(scope: Scope): string;
  /** What the host gives a hook's line to on this machine. The line follows `command`. */
  shell(): { kind: Shell; command: string[] };
  /** What the settings should hold. A path that ends in `LIST_END` stands for an item of a list. */
  wantedEntries(target: Target, settings: JsonObject): Entry[];
  /** What the settings hold that is hookkit's, from any version or copy, in the file's order. */
  ownEntries(settings: JsonObject): Entry[];
  /** What takes the place of those on uninstall, for a host that knows hooks by their position. */
  placeholders?(settings: JsonObject): Entry[];
  /** The host ignores settings that begin with a byte order mark, so install takes it off. */
  refusesBom?: boolean;
  plugin?(target: Target): Plugin | undefined;
  /** The settings that turn on the plugin from the host's marketplace, if it is on here. */
  marketplaceFile?(): string | undefined;
  /** What the user must do before the host calls hookkit. */
  nextStep: string;
  /** What keeps the host from acting on the entries in a file. `install` fails on these too. */
  obstacles?(file: string): Finding[];
  /** The checks of `doctor` that only this host needs. */
  diagnose?(): Finding[] | Promise<Finding[]>;
}
