import type { JsonObject } from "../json.ts";
import { lengthOf } from "../truncate/blocks.ts";
import type { ReplaceResult } from "../truncate/decide.ts";
import type { Event } from "./event.ts";
import { canStop, type Gate } from "./features.ts";

/** What the person is asked while the agents wait. */
export interface Question {
  text: string;
  options: string[];
  /** When it was first asked, which tells it from an earlier one with the same words. */
  at?: number;
}

/** What one hook wants done about an event. All but `tell-user` act on the agent that raised it. */
export type Action =
  | { kind: "stop-agent"; text: string }
  | { kind: "refuse-dispatch" | "refuse-prompt"; text: string }
  /** Makes the event wait. It is raised again once `key` is called up. */
  | { kind: "hold"; key: string; question?: Question }
  | { kind: "tell-agent" | "continue-turn" | "tell-user"; text: string }
  /** One for each message of a `compacted` event; `undefined` for one that stays as it is. */
  | { kind: "replace-messages"; messages: (JsonObject | undefined)[] }
  | ReplaceResult;

/** The one answer to a host's call. Until it is gated, it has at most one of `stop`, `deny` and `hold`. */
export interface Decision {
  /** Ends the agent, with this text if there is any. */
  stop?: string;
  deny?: string;
  hold?: string;
  ask?: Question;
  continueWith?: string;
  tell?: string;
  notify?: string;
  output?: ReplaceResult;
  messages?: (JsonObject | undefined)[];
}

/** Merges what all hooks want. The strongest verdict wins, texts add up, the shortest cut stands. */
export function merge(actions: Action[]): Decision {
  function textOf(...kinds: Action["kind"][]): string | undefined {
    const texts = actions.flatMap((one) =>
      kinds.includes(one.kind) && "text" in one ? one.text : []
    );
    return texts.length > 0 ? [...new Set(texts)].join("\n") : undefined;
  }
  const [stop, deny] = [textOf("stop-agent"), textOf("refuse-dispatch", "refuse-prompt")];
  const notify = textOf("tell-user");
  const [output] = actions.filter((action) => action.kind === "replace-result")
    .sort((a, b) => lengthOf(a.texts) - lengthOf(b.texts));
  const hold = actions.find((action) => action.kind === "hold");

  if (stop !== undefined) return { stop, notify, output };
  if (deny !== undefined) return { deny, notify };
  if (hold) return { hold: hold.key, ask: hold.question, notify };
  const { messages } = actions.find((action) => action.kind === "replace-messages") ?? {};
  const [continueWith, tell] = [textOf("continue-turn"), textOf("tell-agent")];
  return { continueWith, tell, notify, output, messages };
}

/** Leaves out of a decision all that the running host would not know. */
export function gate(decision: Decision, { kind }: Event, can: Gate): Decision {
  const { stop, deny, continueWith, tell, output } = decision;
  const isStopping = kind === "stop" || kind === "worker-stop";
  const isBeforeTool = kind === "before-tool";
  const refusal = deny && can(kind === "prompt" ? "refusePrompt" : "refuseDispatch");
  return {
    ...decision,
    stop: stop !== undefined && !isStopping && (isBeforeTool ? can("stopBeforeTool") : canStop(can))
      ? stop
      : undefined,
    // Every host can refuse a tool, and a stop alone would let it run.
    deny: isBeforeTool ? deny ?? stop : refusal ? deny : undefined,
    continueWith: continueWith && can(kind === "stop" ? "stopContext" : "subagentStopContext")
      ? continueWith
      : undefined,
    tell: tell && can(isBeforeTool ? "contextBeforeTool" : "addContext") ? tell : undefined,
    output: output && can("replaceResult") ? output : undefined,
  };
}
