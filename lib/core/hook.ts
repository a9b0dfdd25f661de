import { type Action, type Decision, gate, merge } from "./decision.ts";
import type { Event } from "./event.ts";
import type { Gate } from "./features.ts";

/** What a hook wants done, and the state that it keeps if that is what happens. */
export interface Outcome<State> {
  actions: Action[];
  state: State;
}

/** One job. Its state is plain JSON, and `undefined` until it has kept any. */
export interface Hook<State, Context> {
  name: string;
  /** The events that it wants. Left out, it gets them all. */
  events?: Event["kind"][];
  decide(event: Event, state: State | undefined, context: Context): Outcome<State>;
}

/** What became of a host's call. */
export interface Result {
  decision: Decision;
  states: Record<string, unknown>;
  faults: { hook: string; error: unknown }[];
}

const VERDICTS: Action["kind"][] = ["stop-agent", "refuse-dispatch", "refuse-prompt", "hold"];

function hasVerdict(actions: Action[]): boolean {
  return actions.some(({ kind }) => VERDICTS.includes(kind));
}

/**
 * Takes the events of one call through every hook. A hook that let an event pass keeps its old
 * state if another one does not, so that no spawn is booked and no reminder is used up in vain.
 */
export function runHooks<Context extends { can: Gate }>(
  hooks: Hook<unknown, Context>[],
  events: Event[],
  before: Record<string, unknown>,
  context: Context,
): Result {
  const states = { ...before };
  const faults: Result["faults"] = [];
  const actions: Action[] = [];
  for (const event of events) {
    const outcomes = hooks.flatMap((hook) => {
      if (hook.events && !hook.events.includes(event.kind)) return [];
      try {
        return { name: hook.name, ...hook.decide(event, states[hook.name], context) };
      } catch (error) {
        faults.push({ hook: hook.name, error });
        return [];
      }
    });
    const isBlocked = outcomes.some((outcome) => hasVerdict(outcome.actions));
    for (const outcome of outcomes) {
      actions.push(...outcome.actions);
      if (!isBlocked || hasVerdict(outcome.actions)) states[outcome.name] = outcome.state;
    }
    if (isBlocked) break;
  }
  const decision = events.length > 0 ? gate(merge(actions), events[0], context.can) : {};
  return { decision, states, faults };
}
