// Between the engine's events and actions, and the handlers' inputs and answers.
import type { Action } from "../core/decision.ts";
import { type Event, MAIN } from "../core/event.ts";
import type { Gate } from "../core/features.ts";
import { isObject } from "../json.ts";
import { type Answer, ANSWERS, type HandlerName, type Hook, type Inputs } from "./types.ts";

export const HANDLER_NAMES = Object.keys(ANSWERS) as HandlerName[];
export const DEFAULT_TIMEOUT_S = 30;
const MAX_TIMEOUT_S = 3600;

type Moment = { [Name in HandlerName]: [Name, Inputs[Name]] }[HandlerName];

/** The handler that an event is for, and what it is told. */
export function momentOf(event: Event): Moment | undefined {
  switch (event.kind) {
    case "session-start":
      return ["sessionStart", { origin: event.origin }];
    case "prompt":
      return event.human ? ["prompt", { text: event.text ?? "" }] : undefined;
    case "before-tool":
      return ["beforeTool", { call: event.call }];
    case "after-tool":
      return ["afterTool", { call: event.call }];
    case "step":
    case "unheard-step":
      return event.calls && ["afterStep", { calls: event.calls }];
    case "stop":
      return ["stop", { continued: event.continued }];
  }
}

/** Calls a handler. `state` is asked for only if the handler looks at it. */
export function callHandler(
  hook: Hook,
  [name, input]: Moment,
  { agent }: Event,
  project: string,
  state: () => object,
): unknown {
  const given = { ...input, agent: agent === MAIN ? "main" : agent, project };
  return hook[name]?.(Object.defineProperty(given, "state", { get: state }) as never);
}

/** Throws unless a handler has returned nothing, or what it may ask for. */
export function checkAnswer(name: HandlerName, answer: unknown): Answer {
  if (answer === undefined || answer === null) return {};
  const allowed: readonly string[] = ANSWERS[name];
  const advice = `Return nothing, or an object with any of: ${allowed.join(", ")}`;
  if (!isObject(answer)) {
    const what = Array.isArray(answer) ? "list" : typeof answer;
    throw new TypeError(`it returned a ${what}. ${advice}`);
  }
  for (const [key, text] of Object.entries(answer)) {
    if (text === undefined) continue;
    if (!allowed.includes(key)) throw new TypeError(`it returned "${key}". ${advice}`);
    if (typeof text !== "string") throw new TypeError(`"${key}" must be a string`);
    // A host takes an empty reason for none.
    if (text === "" && !["output", "tell", "notify"].includes(key)) {
      throw new TypeError(`"${key}" must give a reason, and is empty`);
    }
  }
  return answer;
}

export function actionsOf(answer: Answer, event: Event): Action[] {
  const kinds = {
    deny: event.kind === "prompt" ? "refuse-prompt" : "refuse-dispatch",
    stop: "stop-agent",
    tell: "tell-agent",
    notify: "tell-user",
    continueWith: "continue-turn",
  } as const;
  const actions: Action[] = Object.entries(kinds).flatMap(([key, kind]) => {
    const text = answer[key as keyof Answer];
    return text ? [{ kind, text }] : [];
  });
  const { output } = answer;
  if (output !== undefined && event.kind === "after-tool" && event.output) {
    const texts = event.output.result.texts.map((_, index) => index === 0 ? output : "");
    actions.push({ kind: "replace-result", texts });
  }
  return actions;
}

export function failsClosed({ onError }: Hook, name: HandlerName): boolean {
  return onError === "deny" && (name === "beforeTool" || name === "prompt");
}

/** What a handler may ask for, and a host cannot do. */
export function lackedBy(can: Gate, name: HandlerName): (keyof Answer)[] {
  const needs = {
    stop: name === "beforeTool" ? "stopBeforeTool" : "stopAgent",
    output: "replaceResult",
    continueWith: "stopContext",
    tell: name === "beforeTool" ? "contextBeforeTool" : "addContext",
  } as const;
  return ANSWERS[name].filter((key) => key !== "deny" && key !== "notify" && !can(needs[key]));
}

/** Throws unless this is a hook. A misspelt handler would otherwise guard nothing, in silence. */
export function checkHook(hook: unknown): asserts hook is Hook {
  function refuse(why: string): never {
    throw new TypeError(`Cannot run the hook: ${why}`);
  }
  if (!isObject(hook)) refuse("it is not an object");
  const { name, state = {}, onError = "allow", timeout = DEFAULT_TIMEOUT_S, ...handlers } = hook;
  if (typeof name !== "string" || !/^[a-z][a-z0-9-]{0,63}$/.test(name)) {
    refuse(`its name, ${JSON.stringify(name)}, must be like "no-force-push": a-z, 0-9 and -`);
  }
  if (!isObject(state)) refuse("state must be an object");
  if (onError !== "allow" && onError !== "deny") refuse('onError must be "allow" or "deny"');
  if (typeof timeout !== "number" || !(timeout > 0 && timeout <= MAX_TIMEOUT_S)) {
    refuse(`timeout must be a number of seconds, at most ${MAX_TIMEOUT_S}`);
  }
  const known = `The handlers are ${HANDLER_NAMES.join(", ")}`;
  for (const [key, handler] of Object.entries(handlers)) {
    if (!Object.hasOwn(ANSWERS, key)) refuse(`${JSON.stringify(key)} is unknown. ${known}`);
    if (handler !== undefined && typeof handler !== "function") refuse(`${key} is not a function`);
  }
  if (!HANDLER_NAMES.some((name) => hook[name])) refuse(`it has no handler. ${known}`);
}
