/** What a sentinel says, and when. Times are in milliseconds. */
export interface Reminder {
  remind: string;
  /** How long it must have been set before a stop is too early. */
  staleAfter: number;
  maxReminders: number;
  expiresAfter: number;
}

const DAY_MS = 24 * 3_600_000;

/** A step that a session still owes. */
export interface Sentinel extends Reminder {
  name: string;
  setAt: number;
  reminders: number;
  /** It was stale at a stop that was not continued, and goes out with the next prompt. */
  due?: boolean;
}

/** One session's sentinels. Plain JSON. */
export interface Sentinels {
  set: Sentinel[];
  /** After a reminder, what must happen before another: a human prompt, and then tool work. */
  waitingFor?: "prompt" | "work";
}

/** The sentinels that have not expired. */
export function liveSentinels({ set }: Sentinels, now: number): Sentinel[] {
  return set.filter((sentinel) => now < sentinel.setAt + sentinel.expiresAfter);
}

export function clearSentinel(sentinels: Sentinels, name: string): Sentinels {
  return { ...sentinels, set: sentinels.set.filter((sentinel) => sentinel.name !== name) };
}

/**
 * Sets a sentinel, in place of any with the same name.
 *
 * @example
 * ```ts
 * import { setSentinel } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const { set } = setSentinel({ set: [] }, "notes", { remind: "Write the notes." }, 0);
 * assertEquals(set[0].maxReminders, 2);
 * ```
 */
export function setSentinel(
  sentinels: Sentinels,
  name: string,
  reminder: Partial<Reminder> & { remind: string },
  now: number,
): Sentinels {
  const { remind, staleAfter = 0, maxReminders = 2, expiresAfter = staleAfter + DAY_MS } = reminder;
  const fresh = { name, remind, staleAfter, maxReminders, expiresAfter, setAt: now, reminders: 0 };
  return {
    set: [...clearSentinel(sentinels, name).set, fresh],
    waitingFor: sentinels.waitingFor === "prompt" ? "prompt" : undefined,
  };
}
