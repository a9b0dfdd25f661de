import { lengthOf } from "../truncate/blocks.ts";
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

/** Later hooks reckon with the size that a result has after a cut. Its text stays whole. */
function afterCut(event: Event, actions: Action[]): Event {
  const cut = actions.find((action) => action.kind === "replace-result");
  if (cut === undefined || event.kind !== "tool" || event.output === undefined) return event;
  const { output, tokens = 0 } = event;
  const cutTo = lengthOf(cut.texts);
  const kept = cutTo / (output.cutTo ?? lengthOf(output.result.texts));
  return { ...event, tokens: Math.ceil(tokens * kept), output: { ...output, cutTo } };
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
  for (let event of events) {
    const outcomes = hooks.flatMap((hook) => {
      if (hook.events && !hook.events.includes(event.kind)) return [];
      try {
        const outcome = hook.decide(event, states[hook.name], context);
        event = afterCut(event, outcome.actions);
        return { name: hook.name, ...outcome };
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
