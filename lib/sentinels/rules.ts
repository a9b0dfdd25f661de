import type { Event, ToolCall } from "../core/event.ts";
import { matchesPath, matchesText } from "../glob.ts";
import type { Reminder } from "./sentinel.ts";

export const TRIGGER_KINDS = ["command", "write", "shell", "tool", "agent"] as const;

/** Globs for each kind of thing that an agent does. Any one match is enough. */
export type Trigger = Partial<Record<typeof TRIGGER_KINDS[number], string[]>>;

/** A sentinel that the configuration sets and clears. */
export interface Rule extends Partial<Reminder> {
  name: string;
  remind: string;
  setOn?: Trigger;
  clearOn?: Trigger;
}

/** What to try a kind's patterns on. */
function subjectsOf(call: Partial<ToolCall>, kind: keyof Trigger): string[] {
  const subjects = [call[kind] ?? []].flat();
  if (kind === "shell") {
    // `git commit*` should find `git add . && git commit`.
    return subjects.flatMap((line) => [line, ...line.split(/&&|\|\||[;|\n]/)])
      .map((command) => command.trim());
  }
  // A plugin's command is `plugin:name`, and people type it with a slash.
  if (kind === "command") {
    return subjects.flatMap((name) => [name, `/${name}`, ...name.split(":").slice(1)]);
  }
  return subjects;
}

export function triggers(trigger: Trigger | undefined, event: Event): boolean {
  if (trigger === undefined || (event.kind !== "tool" && event.kind !== "command")) return false;
  const call = event.kind === "tool" ? event.call ?? {} : { command: event.name };
  return TRIGGER_KINDS.some((kind) => {
    const matches = kind === "write" ? matchesPath : matchesText;
    return trigger[kind]?.some((pattern) =>
      subjectsOf(call, kind).some((subject) => matches(pattern, subject))
    );
  });
}
