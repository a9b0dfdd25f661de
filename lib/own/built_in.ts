import { type Event, MAIN } from "../core/event.ts";
import type { Hook as EngineHook } from "../core/hook.ts";
import { actionsOf, callHandler, checkAnswer, momentOf } from "./handlers.ts";
import type { Hook } from "./types.ts";

/** More calls than all agents together have under way. */
const MAX_WORKED = 200;

interface Kept {
  /** The hook's own state. */
  own: object;
  /** The ids of calls that have worked, until their step. */
  worked: string[];
  /** Why agents are to be stopped at their next request. */
  stops: Record<string, string>;
}

/** Lets the engine run, as one of its own, a hook that is written against the public interface. */
export function asBuiltIn<
  State extends object,
  Context extends { project?: string; gatesRequests?: boolean },
>(
  definition: Hook<State, false>,
  isOn: (context: Context) => boolean,
): EngineHook<Kept | undefined, Context> {
  const hook = definition as unknown as Hook;
  return {
    name: hook.name,
    decide(event, before, context) {
      if (!isOn(context)) return { actions: [], state: undefined };
      const { project = "", gatesRequests } = context;
      const kept = before ?? { own: hook.state ?? {}, worked: [], stops: {} };
      const { [event.agent]: _, ...stops } = event.kind === "prompt" && event.human
        ? {}
        : kept.stops;
      if (event.kind === "request") {
        const [, stop] = Object.entries(kept.stops)
          .find(([agent]) => agent === event.agent || event.isFrom?.(agent)) ?? [];
        return { actions: actionsOf({ stop }, event), state: { ...kept, stops } };
      }
      // A message may restart it.
      if (event.kind === "worker-stop") return { actions: [], state: { ...kept, stops } };
      if (event.kind === "tool" && event.id) {
        const worked = [...kept.worked, event.id].slice(-MAX_WORKED);
        return { actions: [], state: { ...kept, worked } };
      }
      const [known, worked] = withOutcomes(event, kept.worked);
      const moment = momentOf(known);
      if (moment === undefined) return { actions: [], state: kept };

      const own = JSON.parse(JSON.stringify(kept.own));
      const answer = checkAnswer(moment[0], callHandler(hook, moment, event, project, () => own));
      // Only at a request can an agent be stopped in process, or a subagent of Gemini CLI.
      const later = gatesRequests || event.agent !== MAIN ? answer.stop : undefined;
      return {
        actions: actionsOf(later && gatesRequests ? { notify: answer.notify } : answer, event),
        state: { own, worked, stops: later ? { ...stops, [event.agent]: later } : stops },
      };
    },
  };
}

/** Where a step does not say which of its calls failed, it is those that raised no `tool` event. */
function withOutcomes(event: Event, worked: string[]): [Event, string[]] {
  if (event.kind !== "step" || event.ids === undefined) return [event, worked];
  const { ids } = event;
  const calls = event.calls?.map((call, at) => ({ ...call, failed: !worked.includes(ids[at]) }));
  return [{ ...event, calls }, worked.filter((id) => !ids.includes(id))];
}
