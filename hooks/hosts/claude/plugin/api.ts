// The slice of Claude Code's in-process API that the module uses.

import type { JsonObject } from "../../../../lib/json.ts";

/** The host's `$`. It scans the module's source, so each use is spelled `$.noun.method(…)`. */
export interface Engine {
  fs: { read(path: string): Promise<string>; write(path: string, text: string): Promise<void> };
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<void>;
  };
  process: {
    run(
      argv: string[],
      init: { stdin?: string; env?: Record<string, string> },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  };
  session: { root(): Promise<string>; version(): Promise<{ version: string }> };
  ui: { log(text: string): void; status(text: string | undefined): void };
  command: { register(command: JsonObject): Promise<unknown> };
}

export type Next = (event: JsonObject) => Promise<JsonObject>;

/** The chunks of one response, and then the whole of it. */
export type Response = AsyncGenerator<JsonObject, JsonObject>;

type Hook = ($: Engine, event: JsonObject, next: Next) => Promise<JsonObject>;

export interface On {
  (
    name: "turn.step",
    hook: ($: Engine, event: JsonObject, next: (event: JsonObject) => Response) => Response,
  ): void;
  (name: string, hook: Hook): void;
  (name: string, matcher: JsonObject, hook: Hook): void;
}

/** `Engine`, in a form that may be stored and passed around. */
export interface Tools {
  read(path: string): Promise<string>;
  write(path: string, text: string): Promise<void>;
  /** Runs the hookkit executable. */
  run(
    args: string[],
    init: Parameters<Engine["process"]["run"]>[1],
  ): ReturnType<Engine["process"]["run"]>;
  /** While this holds a session's id, its command hooks do nothing. */
  claim(session: string | undefined): Promise<void>;
  reportFault(message: string): Promise<void>;
  isOff(): Promise<boolean>;
  project(): Promise<string>;
  version(): Promise<string>;
  log(text: string): void;
  status(text: string | undefined): void;
}
