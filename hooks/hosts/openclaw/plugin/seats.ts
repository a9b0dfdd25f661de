import { MAIN } from "../../../../lib/event.ts";
import { asText, type JsonObject } from "../../../../lib/json.ts";
import type { Api } from "./api.ts";
import { Watch } from "./watch.ts";

/** One agent's run: the lead of a session, or a subagent at any depth below it. */
export interface Seat {
  key: string;
  agent: string;
  watch: Watch;
  /** What it is to read with its next prompt or tool result. */
  notes: string[];
  /** The model's window in tokens. */
  window?: unknown;
  /** Settles when its latest batch of tool calls has been judged: true ends the run. */
  isStopped?: Promise<boolean>;
}

interface Shared {
  seats: Map<string, Seat>;
  watches: Map<string, Watch>;
}

// OpenClaw evaluates this module several times in a process, and each copy gets other events.
const everyCopy: typeof globalThis & { hookkit?: Shared } = globalThis;
const { seats, watches } = everyCopy.hookkit ??= { seats: new Map(), watches: new Map() };

/** The seat of the agent that a hook's context names. */
export function seatOf(api: Api, context: JsonObject): Seat {
  const key = asText(context.sessionKey) ?? asText(context.sessionId);
  if (key === undefined) throw new Error("an event names no session");
  const known = seats.get(key);
  if (known) return known;

  const entry = api.runtime.agent.session.getSessionEntry({ sessionKey: key });
  const parent = asText(entry?.spawnedBy);
  const session = parent
    ? sessionAbove(api, parent)
    : asText(context.sessionId ?? entry?.sessionId);
  const watch = watches.get(session ?? key) ??
    new Watch(session ?? key, asText(context.workspaceDir));
  const seat = { key, agent: parent ? key : MAIN, watch, notes: [] };
  watches.set(watch.session, watch);
  seats.set(key, seat);
  return seat;
}

export function isSeated(key: unknown): boolean {
  return seats.has(String(key));
}

function sessionAbove(api: Api, sessionKey: string): string | undefined {
  const entry = api.runtime.agent.session.getSessionEntry({ sessionKey });
  const parent = asText(entry?.spawnedBy);
  return parent ? sessionAbove(api, parent) : asText(entry?.sessionId);
}

/** Ends a run. An idle session is forgotten: a gateway lives long, and another process may go on. */
export async function leave({ key, watch }: Seat, lastEvent: Promise<unknown>): Promise<void> {
  seats.delete(key);
  await lastEvent;
  const isInUse = [...seats.values()].some((seat) => seat.watch === watch);
  if (!isInUse && watch.isSettled) watches.delete(watch.session);
}
