import type { ReplaceResult, ToolResult } from "./truncate/decide.ts";

/** The `agent` of an event that the main agent raised. Any other value is a worker's id. */
export const MAIN = "lead";

/** A tool call that succeeded, in the terms that sentinel rules use. */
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

/** What a tool returned, where the host lets a hook replace it. */
export interface ToolOutput {
  result: ToolResult;
  /** The model's window in tokens, if the host gives it. */
  contextWindow?: number;
  /** The most characters that the host passes on without a cut of its own. */
  atMost?: number;
  /** A file for the original that the agent may read without a prompt. */
  saveAs?: string;
}

/** What a host says is still running when the lead stops. */
export interface Running {
  /** Ids of workers that the lead dispatched. */
  workers: string[];
  /** Scripts that start workers of their own, whose ids the host does not list. */
  workflows: number;
}

/** Something an agent did or is about to do, in no host's dialect. */
export type Event =
  & { agent: string }
  & (
    /** A session begins: empty, or from a history that it resumed, copied or dropped. */
    | { kind: "session-start"; origin: "new" | "resume" | "fork" | "clear" }
    | { kind: "session-end" }
    /** A turn begins, because a person wrote or because background work has finished. */
    | { kind: "prompt"; human: boolean }
    /** A person ran a slash command. */
    | { kind: "command"; name: string }
    /**
     * The agent asks to start a worker or a workflow, or to give an existing worker more to do.
     * A background one wakes it when done.
     */
    | { kind: "dispatch"; of: "worker" | "workflow" | "follow-up"; background: boolean }
    | { kind: "worker-start"; type: string }
    | { kind: "tool"; call: ToolCall; output?: ToolOutput }
    /**
     * The agent's tools have returned, and it will ask the model again. A host that raises this for
     * each tool names the `response` that called them.
     */
    | { kind: "step"; response?: string }
    /** The lead has its workers' results, from a host that does not report each one's end. */
    | { kind: "workers-done" }
    /** A model request is about to be sent. Only a host in process can raise this. */
    | { kind: "request" }
    /** `continued`: a hook has already made the agent go on after it stopped. */
    | { kind: "worker-stop"; type: string; continued: boolean }
    | { kind: "stop"; continued: boolean; running?: Running }
  );

/** What to do about an event. All but `tell-user` act on the agent that raised it. */
export type Action =
  | { kind: "tell-agent"; text: string }
  | { kind: "refuse-dispatch"; text: string }
  | { kind: "stop-agent"; text: string }
  | { kind: "continue-turn"; text: string }
  | ReplaceResult
  | { kind: "tell-user"; text: string };

/** The texts of all actions of one kind, as one text. */
export function textOf(actions: Action[], kind: Action["kind"]): string | undefined {
  const texts = actions.flatMap((one) => one.kind === kind && "text" in one ? [one.text] : []);
  return texts.join("\n") || undefined;
}
