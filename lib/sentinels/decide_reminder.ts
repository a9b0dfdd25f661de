import type { Action } from "../core/decision.ts";
import { type Event, MAIN } from "../core/event.ts";
import type { Gate } from "../core/features.ts";
import { type Rule, triggers } from "./rules.ts";
import {
  clearSentinel,
  liveSentinels,
  type Sentinel,
  type Sentinels,
  setSentinel,
} from "./sentinel.ts";

/** What a reminder decision needs besides the event and the sentinels. */
export interface ReminderContext {
  /** Epoch milliseconds. */
  now: number;
  rules: Rule[];
  can: Gate;
  /** The folder that an event's relative paths start from. */
  project?: string;
  /** A report is on its way to wake the main agent, so its stop is not the end. */
  willWake?: boolean;
}

/** What to do, and the sentinels to keep for the next event. */
export interface ReminderDecision {
  actions: Action[];
  sentinels: Sentinels;
}

/**
 * Sets and clears sentinels by rule, and reminds a main agent that stops while one is set.
 *
 * @example
 * ```ts
 * import { decideReminder, setSentinel } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const stop = { kind: "stop", agent: "lead", continued: false } as const;
 * const context = { now: 1, rules: [], can: () => true };
 * const sentinels = setSentinel({ set: [] }, "notes", { remind: "Write the notes." }, 0);
 *
 * const first = decideReminder(stop, sentinels, context);
 * assertEquals(first.actions[0].kind, "continue-turn");
 * assertEquals(decideReminder(stop, first.sentinels, context).actions, []);
 * ```
 */
export function decideReminder(
  event: Event,
  before: Sentinels,
  { now, rules, can, project, willWake }: ReminderContext,
): ReminderDecision {
  let sentinels = rearm({ ...before, set: liveSentinels(before, now) }, event);
  if (event.kind === "tool" || event.kind === "command") {
    for (const rule of rules) sentinels = applyRule(sentinels, rule, event, now, project);
  } else if (sentinels.set.length > 0) {
    return remindIfDue(event, sentinels, { now, can, willWake });
  }
  return { actions: [], sentinels };
}

function remindIfDue(
  event: Event,
  sentinels: Sentinels,
  { now, can, willWake }: Omit<ReminderContext, "rules">,
): ReminderDecision {
  if (event.kind === "prompt" && event.agent === MAIN) {
    // The wake-up has come, and its turn's stop will bring the reminder.
    if (!event.human && can("stopContext")) return withDue(sentinels, []);
    return remind("tell-agent", sentinels, sentinels.set.filter((sentinel) => sentinel.due));
  }
  if (event.kind !== "stop" || event.continued || sentinels.waitingFor) {
    return { actions: [], sentinels };
  }
  const busy = event.running && event.running.workers.length + event.running.workflows > 0;
  const stale = busy ? [] : sentinels.set.filter((one) => now >= one.setAt + one.staleAfter);
  if (stale.length === 0) return { actions: [], sentinels };

  // If no wake-up comes after all, the reminder goes out with the next prompt.
  if (willWake && can("stopContext")) return withDue(sentinels, stale);

  sentinels = { ...sentinels, waitingFor: "prompt" };
  return can("stopContext") ? remind("continue-turn", sentinels, stale) : withDue(sentinels, stale);
}

function withDue(sentinels: Sentinels, due: Sentinel[]): ReminderDecision {
  const set = sentinels.set.map((one) => ({ ...one, due: due.includes(one) }));
  return { actions: [], sentinels: { ...sentinels, set } };
}

/** A host's own loop guard resets too easily, so this one waits for a person and then for work. */
function rearm(sentinels: Sentinels, event: Event): Sentinels {
  const { waitingFor } = sentinels;
  const prompted = event.kind === "command" || (event.kind === "prompt" && event.human);
  if (waitingFor === "prompt" && prompted) return { ...sentinels, waitingFor: "work" };
  if (waitingFor === "work" && event.kind === "step") return { set: sentinels.set };
  return sentinels;
}

function applyRule(
  sentinels: Sentinels,
  rule: Rule,
  event: Event,
  now: number,
  project?: string,
): Sentinels {
  const folders = { project, folder: rule.folder };
  // The last step often looks like the work too: `write: "**"` sets, `write: "docs/**"` clears.
  if (triggers(rule.clearOn, event, folders)) return clearSentinel(sentinels, rule.name);
  if (!triggers(rule.setOn, event, folders)) return sentinels;
  // More of the same work must not restart the count of reminders; a person's command does.
  const isSet = sentinels.set.some(({ name }) => name === rule.name);
  return isSet && event.kind === "tool" ? sentinels : setSentinel(sentinels, rule.name, rule, now);
}

function remind(
  kind: "tell-agent" | "continue-turn",
  sentinels: Sentinels,
  stale: Sentinel[],
): ReminderDecision {
  if (stale.length === 0) return { actions: [], sentinels };
  const text = [
    ...stale.map(({ name, remind }) => `[hookkit] Reminder (${name}): ${remind}`),
    "If that is done or does not apply, say so and finish.",
  ].join("\n");
  const set = sentinels.set
    .map((one) => stale.includes(one) ? { ...one, due: false, reminders: one.reminders + 1 } : one)
    .filter((one) => one.reminders < one.maxReminders);
  return { actions: [{ kind, text }], sentinels: { ...sentinels, set } };
}
