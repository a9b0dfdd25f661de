import { asObject, messageOf } from "../json.ts";

/** What a handler may answer. No answer lets the message pass as it is. */
export type WriteAnswer<M> = { message?: M; block?: boolean } | undefined | void;

/** Sees a message before it is stored. It must be synchronous. */
export type WriteHandler<M, C = unknown> = (event: { message: M }, context: C) => WriteAnswer<M>;

/** What to store, if anything. `error` is set when a handler's fault blocked the write. */
export type WriteOutcome<M> = { block: true; error?: Error } | { block: false; message: M };

/** The handlers that each message passes before it is stored. */
export interface WritePipeline<M, C = unknown> {
  /** Adds a handler, and returns what removes it. Higher priorities run first; the default is 0. */
  on(handler: WriteHandler<M, C>, options?: { priority?: number }): () => void;
  /** Passes a message through the handlers, until one blocks it. */
  run(message: M, context?: C): WriteOutcome<M>;
}

function refusePromise(value: unknown): void {
  if (typeof asObject(value).then !== "function") return;
  // The misuse is reported below. A rejection left unhandled would end the host as well.
  Promise.resolve(value).catch(() => {});
  throw new TypeError("it returned a promise, and must be synchronous");
}

/** Throws for an answer that meant something, and would let the original through if ignored. */
function check(answer: object | string | true): void {
  refusePromise(answer);
  refusePromise(asObject(answer).message);
  const isKnown = (key: string): boolean => key === "message" || key === "block";
  if (
    typeof answer !== "object" || answer instanceof Error || !Object.keys(answer).every(isKnown)
  ) {
    throw new TypeError("it must return nothing, { message } or { block: true }");
  }
}

/**
 * Makes a synchronous chain of handlers that may change or block each message before it is stored.
 * A handler that throws or returns a promise blocks the write, and the outcome carries the error.
 *
 * @example
 * ```ts
 * import { createWritePipeline } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const pipeline = createWritePipeline<string>();
 * pipeline.on(({ message }) => ({ message: message.replace(/sk-\w+/g, "[key]") }));
 * pipeline.on(({ message }) => ({ block: message.startsWith("/secret") }), { priority: 10 });
 * assertEquals(pipeline.run("use sk-123"), { block: false, message: "use [key]" });
 * assertEquals(pipeline.run("/secret plan"), { block: true });
 * ```
 */
export function createWritePipeline<M, C = unknown>(): WritePipeline<M, C> {
  // Replaced and never changed, so that a handler may add or remove one during a run.
  let steps: { handler: WriteHandler<M, C>; priority: number }[] = [];
  return {
    on(handler, { priority = 0 } = {}) {
      if (typeof handler !== "function" || typeof priority !== "number" || isNaN(priority)) {
        throw new TypeError("Cannot add a write handler: give a function and a numeric priority");
      }
      const step = { handler, priority };
      steps = [...steps, step].sort((a, b) => b.priority - a.priority);
      return () => void (steps = steps.filter((other) => other !== step));
    },
    run(message, context) {
      try {
        for (const { handler } of steps) {
          const answer = handler({ message }, context as C);
          // An arrow function returns a number by the way, and `isSecret && { block: true }` false.
          if (answer == null || typeof answer === "number" || answer as unknown === false) continue;
          if (answer.block) return { block: true };
          check(answer);
          message = answer.message ?? message;
        }
        return { block: false, message };
      } catch (cause) {
        const text = `A handler failed, so a write was blocked: ${messageOf(cause)}`;
        return { block: true, error: new Error(text, { cause }) };
      }
    },
  };
}
