import type { JsonObject } from "../json.ts";
import type { ToolResult } from "../truncate/decide.ts";

/** The `agent` of an event that the main agent raised. Any other value is a subagent's id. */
export const MAIN = "lead";
/** The `agent` of an event from a subagent that the host does not name. */
export const SOME_SUBAGENT = "unknown";

/** A tool call, in the terms that sentinel rules use. */
export interface ToolCall {
  /** The host's name for the tool. */
  tool: string;
  /** The skill that it ran. */
  command?: string;
  /** The files that it wrote: relative to the project when inside it, with `/` separators. */
  write?: string[];
  /** The command line that it ran. */
  shell?: string;
  /** The type of subagent that it started. */
  agent?: string;
}

/** A tool call as a handler gets it. */
export interface Call extends ToolCall {
  /** Its arguments, by the host's own names for them. */
  input: JsonObject;
}

/** A call that has returned. */
export interface FinishedCall extends Call {
  /** The text of its result, or of its error. */
  result: string;
  failed: boolean;
}

/** What a tool returned, where the host lets a hook replace it. */
export interface ToolOutput {
  result: ToolResult;
  /** The model's window in tokens, if the host gives it. */
  contextWindow?: number;
  /** The most characters that the host passes on without a cut of its own. */
  atMost?: number;
  /** A file for the original that the agent may read without a prompt. */
  saveAs?: string;
  /** How many characters an earlier hook has left of it. */
  cutTo?: number;
}

/** What a host says is still running when the main agent stops. */
export interface Running {
  /** Ids of subagents that the main agent spawned. */
  workers: string[];
  /** Scripts that start subagents of their own, whose ids the host does not list. */
  workflows: number;
  /** Some subagents are missing from `workers`, and may be running or idle. */
  isPartial?: boolean;
}

/** A wish to start a subagent or a workflow, or to give an earlier subagent more to do. */
export interface Spawn {
  of: "worker" | "workflow" | "follow-up";
  /** Its end wakes the agent that spawned it. */
  background: boolean;
  /** The agent that spawned it has to wait for its report with a tool. */
  polled?: boolean;
  /** The host's id for the spawn, which a `spawned` event repeats. */
  id?: string;
  /** A few words on what it is to do. */
  task?: string;
  /** The subagent that a follow-up goes to. */
  child?: string;
  /** It starts from a copy of its parent's context. */
  fork?: boolean;
  inWorkflow?: boolean;
}

/** What a workflow that has ended left behind. */
export interface WorkflowEnd {
  /** Results of its subagents that the script did not pass on. */
  results?: string;
  /** The tool call that runs what is left of it. */
  resume?: string;
}

/**
 * Something an agent did or is about to do, in no host's dialect. `tokens` is about how many the
 * event adds to the agent's next request.
 */
export type Event =
  & { agent: string }
  & (
    /** A session begins: empty, or from a history that it resumed, copied or dropped. */
    | { kind: "session-start"; origin: "new" | "resume" | "fork" | "clear" }
    | { kind: "session-end" }
    /** A turn begins, because a person wrote or because background work has finished. */
    | { kind: "prompt"; human: boolean; text?: string; tokens?: number; workflow?: WorkflowEnd }
    /** A person ran a slash command. */
    | { kind: "command"; name: string }
    | { kind: "dispatch" } & Spawn
    /** What became of a spawn. `child` is the subagent's id, where the host gives it. */
    | { kind: "spawned"; id: string; started: boolean; child?: string }
    | { kind: "worker-start"; type: string; inWorkflow?: boolean }
    /** A tool has returned. One that failed has no `call`. `id` is one of the `ids` of its step. */
    | { kind: "tool"; call?: ToolCall; output?: ToolOutput; tokens?: number; id?: string }
    /** A hook of the user's own gets these two in place of `dispatch` and `tool`. */
    | { kind: "before-tool"; call: Call }
    | { kind: "after-tool"; call: FinishedCall; output?: ToolOutput; failedId?: string }
    /**
     * The agent's tools have returned, and it will ask the model again. `ofOneCall`: the host
     * raises this for each tool of a response. With `ids`, one for each call, the host has not said
     * here which calls failed.
     */
    | { kind: "step"; ofOneCall?: boolean; calls?: FinishedCall[]; ids?: string[] }
    /** A step at which a note may not reach a known agent: no time for one that is given but once. */
    | { kind: "unheard-step"; calls: FinishedCall[] }
    /** The main agent has its subagents' results, from a host that does not report each end. */
    | { kind: "workers-done" }
    /** A model request is about to be sent. `isFrom` can tell which subagent "some" is. */
    | { kind: "request"; isFrom?(agent: string): boolean }
    /** A request has ended. `calls` counts the tools that it asks for; unanswered, it has none. */
    | { kind: "response"; calls?: number; contextWindow?: number }
    /** The host has compacted the agent's context, or tried to. `messages` may be shortened. */
    | { kind: "compacted"; failed?: boolean; messages?: JsonObject[] }
    /** `continued`: a hook has already made the agent go on after it stopped. */
    | { kind: "worker-stop"; type: string; continued: boolean; failed?: boolean }
    /** `mayHaveContinued`: the host forgets `continued` once the agent has called a tool. */
    | { kind: "stop"; continued: boolean; mayHaveContinued?: boolean; running?: Running }
    /** The main agent's turn has ended without a stop. */
    | { kind: "interrupt" }
    /** The person chose one of a question's options, or dismissed it. */
    | { kind: "answer"; choice?: string }
  );
