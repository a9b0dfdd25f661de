import type { Event, ToolCall } from "../core/event.ts";
import { matchesPath, matchesText } from "../glob.ts";
import { ignoresCase, nameInFolder, resolvePath } from "../paths.ts";
import type { Reminder } from "./sentinel.ts";
import { commandsIn, filesWrittenBy } from "./shell.ts";

export const TRIGGER_KINDS = ["command", "write", "shell", "tool", "agent"] as const;

/** Globs for each kind of thing that an agent does. Any one match is enough. */
export type Trigger = Partial<Record<typeof TRIGGER_KINDS[number], string[]>>;

/** A sentinel that the configuration sets and clears. */
export interface Rule extends Partial<Reminder> {
  name: string;
  remind: string;
  setOn?: Trigger;
  clearOn?: Trigger;
  /** The folder that `write` patterns start from: that of its config file. Default: the project. */
  folder?: string;
}

/** Resolved folders, between which the names of written files are translated. */
export interface Folders {
  /** What an event's relative paths start from. */
  project?: string;
  /** What the rule's patterns start from. */
  folder?: string;
}

/** What to try a kind's patterns on. */
function subjectsOf(call: Partial<ToolCall>, kind: keyof Trigger, folders: Folders): string[] {
  const subjects = [call[kind] ?? []].flat();
  if (kind === "shell") {
    // `git commit*` should find `git add . && git commit`.
    const commands = subjects.flatMap((line) => commandsIn(line));
    const spellings = commands.flatMap(({ typed, words }) => [typed.join(" "), words.join(" ")]);
    return [...subjects.map((line) => line.trim()), ...spellings];
  }
  if (kind === "write") {
    const { project = "/project", folder = project } = folders;
    return [...subjects, ...filesWrittenBy(call.shell ?? "")]
      .map((path) => nameInFolder(folder, resolvePath(project, path)));
  }
  // A plugin's command is `plugin:name`, and people type it with a slash.
  if (kind === "command") {
    return subjects.flatMap((name) => [name, `/${name}`, ...name.split(":").slice(1)]);
  }
  return subjects;
}

export function triggers(
  trigger: Trigger | undefined,
  event: Event,
  folders: Folders = {},
): boolean {
  if (trigger === undefined || (event.kind !== "tool" && event.kind !== "command")) return false;
  const call = event.kind === "tool" ? event.call ?? {} : { command: event.name };
  const fold = (path: string): string =>
    ignoresCase(folders.project ?? "") ? path.toLowerCase() : path;
  return TRIGGER_KINDS.some((kind) => {
    const patterns = trigger[kind];
    return patterns !== undefined &&
      subjectsOf(call, kind, folders).some((subject) =>
        patterns.some((pattern) =>
          kind === "write"
            ? matchesPath(fold(pattern), fold(subject))
            : matchesText(pattern, subject)
        )
      );
  });
}
