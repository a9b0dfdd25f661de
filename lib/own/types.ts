// The public interface of a hook of your own.
import type { Call, FinishedCall } from "../core/event.ts";

/** All that a handler can ask for. */
export interface Answer {
  /** Refuses the tool call or the prompt, for this reason. */
  deny?: string;
  /** Ends the agent's turn, for this reason. */
  stop?: string;
  /** A note for the agent. */
  tell?: string;
  /** A line for the user. The agent does not see it. */
  notify?: string;
  /** What the agent gets in place of the tool's result. */
  output?: string;
  /** Keeps an agent that wants to stop going, with this instruction. */
  continueWith?: string;
}

/** The handlers, and what each may ask for. */
export const ANSWERS = {
  sessionStart: ["tell", "notify"],
  prompt: ["deny", "tell", "notify"],
  beforeTool: ["deny", "stop", "tell", "notify"],
  afterTool: ["output", "stop", "tell", "notify"],
  afterStep: ["stop", "tell", "notify"],
  stop: ["continueWith", "notify"],
} as const;

/** The name of a handler. */
export type HandlerName = keyof typeof ANSWERS;

/** What each handler is told of its event. */
export interface Inputs {
  /** A session begins. */
  sessionStart: { origin: "new" | "resume" | "fork" | "clear" };
  /** A person has written a prompt. */
  prompt: { text: string };
  /** An agent is about to call a tool. */
  beforeTool: { call: Call };
  /** A tool has run. */
  afterTool: { call: FinishedCall };
  /** The calls of one response have returned. Codex and Gemini CLI report them one by one. */
  afterStep: { calls: FinishedCall[] };
  /** The main agent wants to stop. `continued`: a hook has just kept it going. */
  stop: { continued: boolean };
}

/** What every handler is given besides. */
export interface Given<State> {
  /** `"main"`, a subagent's id, or `"unknown"` for a subagent that the host does not name. */
  agent: string;
  /** The folder that the session was started in. */
  project: string;
  /** Plain JSON that lasts for the session. Change its fields to keep something. */
  readonly state: State;
}

type AnswerOf<Name extends HandlerName> = {
  [Key in keyof Answer]: Key extends typeof ANSWERS[Name][number] ? string : never;
};

/** The handlers of a hook. Those of a built-in run under a lock, so they may not wait. */
export type Handlers<State, MayWait extends boolean = true> = {
  [Name in HandlerName]?: (
    input: Inputs[Name] & Given<State>,
  ) => AnswerOf<Name> | void | (MayWait extends true ? Promise<AnswerOf<Name> | void> : never);
};

/** The state of a hook that declares none. */
// deno-lint-ignore no-explicit-any
export type AnyState = Record<string, any>;

/** A hook of your own. */
export interface Hook<State extends object = AnyState, MayWait extends boolean = true>
  extends Handlers<State, MayWait> {
  /** Lowercase letters, digits and `-`. The hook's settings and state are known by it. */
  name: string;
  /** The state at a session's start. Default: `{}`. */
  state?: State;
  /** What becomes of a tool call or prompt whose handler fails. Default: `"allow"`. */
  onError?: "allow" | "deny";
  /** The seconds that a handler may take. Default: 30. */
  timeout?: number;
}
