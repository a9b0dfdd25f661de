import { asObject, type JsonObject } from "../json.ts";
import { lengthOf } from "../truncate/blocks.ts";
import { textsOf, truncateToolResult } from "../truncate/content.ts";
import { DEFAULT_LIMITS, limitOf, MIN_CHARS } from "../truncate/limit.ts";
import { jsonLength, truncateValue } from "../truncate/value.ts";
import { type Method, otherWritesOf } from "./other_writes.ts";
import { createPairing } from "./pairs.ts";
import type { WritePipeline } from "./pipeline.ts";

/** The part of the cap that a result's `details` may keep when its text wants all of it. */
const DETAILS_SHARE = 0.1;

/** A store of messages, such as pi's `SessionManager`. */
export interface SessionStore<M> {
  /** Stores one message. */
  appendMessage(message: M): unknown;
  /** The entries stored so far, from which calls that still await a result are learned. */
  getBranch?(): readonly unknown[];
  /** Moves the leaf, in place of a `branchWithSummary` whose summary is blocked. */
  branch?(id: string): unknown;
  /** The same, for a move to before the first entry. */
  resetLeaf?(): unknown;
}

/** How a session is guarded. */
export interface GuardOptions<M, C = unknown> {
  /** The handlers that each write passes first. */
  pipeline?: WritePipeline<M, C>;
  /** What the handlers get as their second argument. */
  context?: C;
  /** The most characters of one tool result, text and `details` together. Default: 400,000. */
  maxChars?: number;
  /** Hears of a handler's fault, once the write is blocked. Without it, the append throws. */
  onError?(error: Error): void;
}

function capped<M>(message: M, maxChars: number): M {
  const { role, content, details } = asObject(message);
  if (role !== "toolResult") return message;
  const room = Math.max(maxChars - lengthOf(textsOf(content)), DETAILS_SHARE * maxChars);
  const kept = truncateValue(details, room);
  const result = (kept === details ? message : { ...message, details: kept }) as M & object;
  return truncateToolResult(result, { maxChars: Math.max(MIN_CHARS, maxChars - jsonLength(kept)) });
}

/**
 * Makes every write to a session pass a pipeline and then a size cap, and keeps tool calls and
 * results in pairs. It changes the session itself, so writes by the host are covered too. A blocked
 * append returns `undefined`.
 *
 * @example
 * ```ts
 * import { guardSession } from "@hookkit/core";
 * import { assert } from "@std/assert";
 *
 * type Message = { role: string; content: string };
 * const stored: Message[] = [];
 * const session = guardSession({ appendMessage: (message: Message) => stored.push(message) });
 * session.appendMessage({ role: "toolResult", content: "x".repeat(5_000_000) });
 * assert(stored[0].content.length <= 400_000);
 * ```
 */
export function guardSession<
  S extends SessionStore<M>,
  M = Parameters<S["appendMessage"]>[0],
  C = unknown,
>(
  session: S,
  options: GuardOptions<M, C> = {},
): S {
  const { pipeline, context, onError, maxChars = DEFAULT_LIMITS.maxChars } = options;
  const cap = limitOf({ maxChars }).room;
  const pair = createPairing<M>();
  for (const entry of session.getBranch?.() ?? []) {
    const message = asObject(entry).message as M;
    pair(message, message);
  }

  function write(message: M, store: (message: M) => unknown, instead?: () => unknown): unknown {
    const outcome = pipeline?.run(message, context) ?? { block: false, message };
    const allowed = pair(message, outcome.block ? undefined : outcome.message);
    const id = allowed === undefined ? instead?.() : store(capped(allowed, cap));
    if (!outcome.block || outcome.error === undefined) return id;
    if (onError === undefined) throw outcome.error;
    onError(outcome.error);
    return id;
  }

  const methods: JsonObject = asObject(session);
  let isStoring = false;

  function guard(name: string, guarded: (store: Method, args: unknown[]) => unknown): void {
    const method = (methods[name] as Method).bind(session);
    const store: Method = (...args) => {
      isStoring = true;
      try {
        return method(...args);
      } finally {
        isStoring = false;
      }
    };
    methods[name] = (...args: unknown[]) =>
      // One method may store through another, and what it passes on has been allowed already.
      isStoring && name !== "appendMessage" ? method(...args) : guarded(store, args);
  }

  guard(
    "appendMessage",
    (store, [message, ...rest]) => write(message as M, (m) => store(m, ...rest)),
  );
  for (const { name, toMessage, toArguments, instead } of otherWritesOf(session)) {
    guard(name, (store, args) =>
      write(
        toMessage(args) as M,
        (allowed) => store(...toArguments(asObject(allowed), args)),
        () => instead?.(session, store, args),
      ));
  }
  return session;
}
