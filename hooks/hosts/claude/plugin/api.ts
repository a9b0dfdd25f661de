// The slice of Claude Code's in-process API that the plugin uses.

import type { Waits } from "../../../relay/holds.ts";
import type { Pipes } from "../../../relay/relay.ts";

export type JsonObject = Record<string, unknown>;

interface Start {
  cwd: string;
  env: Record<string, string>;
}

type Element = (props: JsonObject) => JsonObject;

/** The host's `$`. It scans the module's source, so each use is spelled `$.noun.method(…)`. */
export interface Engine {
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<void>;
  };
  clock: { sleep(ms: number): Promise<void> };
  process: {
    run(
      argv: string[],
      init: Start & { stdin?: string; timeoutMs?: number },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
    open(request: Start & { argv: string[] }): Promise<{ token: unknown }>;
    send(request: { token: unknown; text: string }): Promise<void>;
    read(request: { token: unknown }): Promise<{ stream?: string; text?: string }>;
    close(request: { token: unknown }): Promise<void>;
  };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    version(): Promise<{ version: string }>;
    usage(): Promise<JsonObject>;
  };
  ui: {
    log(text: string): void;
    ask(question: string, how: { options: string[]; header: string }): Promise<string>;
    invalidate(event: "ui.render"): void;
    resolve(event: JsonObject): { Text: Element };
  };
  command: { register(command: JsonObject): Promise<unknown> };
}

export type Next<Result = Promise<JsonObject>> = ((event: JsonObject) => Result) & {
  signal: AbortSignal;
  /** Whether the hook that failed had called it. */
  called?: boolean;
};

/** The chunks of one response, and then the whole of it. */
export type Response = AsyncGenerator<JsonObject, JsonObject>;

type Hook = ($: Engine, event: JsonObject, next: Next) => Promise<JsonObject> | JsonObject;

/** A hook that throws or runs out of time is skipped, unless another answers in its place. */
interface Registered {
  catch(hook: Hook): void;
}

export interface On {
  (name: "turn.step", hook: ($: Engine, event: JsonObject, next: Next<Response>) => Response): void;
  (name: string, hook: Hook): Registered;
  (name: string, matcher: JsonObject, hook: Hook): Registered;
}

/** One hook's `$`, in a form that may be stored and passed around. */
export interface Tools extends Pipes<unknown>, Waits<unknown> {
  /** While this holds a session's id, its command hooks do nothing. */
  claim(session: string | undefined): Promise<void>;
  sessionId(): Promise<string>;
  log(text: string): void;
  redraw(): void;
}
