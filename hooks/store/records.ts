// The JSON files of the state folder.

import type { Budget } from "../../lib/budget/budget.ts";
import type { Counters, Ledger } from "../../lib/budget/ledger.ts";
import type { Claim } from "../../lib/budget/status.ts";
import type { Decision } from "../../lib/core/decision.ts";
import type { HostName } from "../../lib/core/features.ts";
import { hashText } from "../../lib/hash.ts";
import { asObject, isObject, type JsonObject } from "../../lib/json.ts";
import type { PlanReading } from "../../lib/spend/plan.ts";
import type { Notes } from "../meter/format.ts";
import { readText, type Store } from "./store.ts";

export const FORMAT = 2;

/** How far one transcript has been read. */
export interface Cursor {
  path: string;
  agent: string;
  offset: number;
  notes?: Notes;
}

export interface Session {
  id: string;
  host: HostName;
  /** Where its configuration is looked for. Empty until a hook has run. */
  project: string;
  transcript?: string;
  /** When it was forked: older rows in its transcript are copies. */
  forkedAt?: number;
  /** The session whose total the host goes on with in this one. */
  countsAs?: string;
  /** The host's total for it has spend that is not known here as this session's. */
  isPartial?: boolean;
  /** The `HOOKKIT_BUDGET` of its latest process. */
  runBudget?: string;
  /** What each hook keeps, by its name. The budget's is the run's ledger. */
  states: Record<string, unknown>;
  /** Its main transcript, and those of its subagents that are still expected to grow. */
  cursors: Cursor[];
  /** When all its subagents' files were last looked at. */
  sweptAt: number;
  /** The times in which its requests were metered in process, so that rows only repeat them. */
  metered: [from: number, to: number][];
  /** How many of the main agent's steps have found no transcript. */
  missed?: number;
  /** Lines for the user that wait for an event at which the host shows them. */
  unshown?: string;
}

/** A host process that has a run open. */
export interface Client {
  /** The sessions that it has run, the current one last. */
  sessions: string[];
  /** It has called twice, so it is the host and not a shell that lives for one call. */
  isLasting: boolean;
  attended?: boolean;
  /** Since when, and until when at least, its plugin has reported every request. */
  metering?: [from: number, to: number];
  /** The host's dollars for the session, less all that we have priced or booked of them. */
  gauge?: { session: string; explained: number; other: number };
  /** Its plugin's latest message, which is sent again if `serve` dies before it has answered. */
  last?: { id: string; decision: Decision };
}

/** A session, with those that /clear, a recovery or an inherited budget joined to it. */
export interface Run {
  id: string;
  folders: string[];
  commands: string[];
  sessions: Session[];
  clients: Record<string, Client>;
  ledger: Ledger;
  /** How much of its journal and of its list of counted requests is valid. */
  journalBytes: number;
  countedEntries: number;
}

/** What is counted under a budget that several runs share. It can be rebuilt from the journals. */
export interface SharedCounters extends Counters, Pick<Budget, "scope" | "startedAt" | "endsAt"> {}

/** A run that may still spend, or whose transcripts may have more than has been read. */
export interface OpenRun {
  at: number;
  pids: string[];
  /** How much of its journal is in the shared totals. For a run that is not listed, all of it is. */
  journalBytes: number;
  claims: Record<string, Claim>;
}

export interface Totals {
  budgets: Record<string, SharedCounters>;
  runs: Record<string, OpenRun>;
  plans: Partial<Record<HostName, PlanReading[]>>;
}

/** The latest session of one host in one folder. */
export interface Recent {
  session: string;
  host: HostName;
  project: string;
  at: number;
  version?: string;
  inProcess: boolean;
}

/** One kind of file: where it is, and what it cannot do without. */
export interface Kind<T> {
  name(id: string): string;
  isValid(record: JsonObject): record is JsonObject & T;
}

/** A file name for an id from outside, which is never trusted as a path. */
export function keyOf(id: string): string {
  return /^_?[a-z0-9-]{8,64}$/.test(id) ? id : `_${hashText(id).toString(36).padStart(8, "0")}`;
}

function kind<T>(name: (key: string) => string, isValid: (record: JsonObject) => boolean): Kind<T> {
  return {
    name: (id) => name(keyOf(id)),
    isValid: (record): record is JsonObject & T => isValid(record),
  };
}

export const RUN = kind<Run>(
  (key) => `runs/${key}.json`,
  ({ sessions, clients, ledger, journalBytes }) =>
    [sessions, asObject(ledger).agents].every(Array.isArray) && isObject(clients) &&
    Number.isInteger(journalBytes),
);

/** Started budgets, and configured ones that `set` or `end` has changed. */
export const BUDGETS = kind<{ budgets: Budget[] }>(
  () => "budgets.json",
  ({ budgets }) => Array.isArray(budgets) && budgets.every((one) => isObject(asObject(one).scope)),
);

export const TOTALS = kind<Totals>(
  () => "totals.json",
  ({ budgets, runs, plans }) => [budgets, runs, plans].every(isObject),
);

/** The newest first. */
export const RECENT = kind<{ recent: Recent[] }>(
  () => "recent.json",
  ({ recent }) => Array.isArray(recent),
);

/** The run of a session that has joined another. Any other session's run has its own id. */
export const LINK = kind<{ run: string }>(
  (key) => `links/${key}.json`,
  ({ run }) => typeof run === "string",
);

/** The sessions that a host's process has open, and the one that it has just left. */
export const PROCESS = kind<{ open: string[]; left?: { session: string; at: number } }>(
  (key) => `clients/${key}.json`,
  ({ open }) => Array.isArray(open),
);

/** Gives an empty object for text that is not a JSON object. */
export function parseRecord(text: string): JsonObject {
  try {
    return asObject(JSON.parse(text));
  } catch {
    return {};
  }
}

/** A file from a newer hookkit, which must be left as it is. */
export class LaterFormat extends Error {}

export function readRecord<T>(store: Store, kind: Kind<T>, id = ""): T | "damaged" | undefined {
  const text = readText(store, kind.name(id));
  if (text === undefined) return undefined;
  const { format, ...record } = parseRecord(text);
  if (typeof format === "number" && format > FORMAT) {
    const path = store.pathOf(kind.name(id));
    throw new LaterFormat(`${path} has format ${format}, from a newer hookkit: upgrade this one`);
  }
  return format === FORMAT && kind.isValid(record) ? record : "damaged";
}

/** Reads a record that does no harm if it is lost. */
export function readIfValid<T>(store: Store, kind: Kind<T>, id = ""): T | undefined {
  const record = readRecord(store, kind, id);
  return record === "damaged" ? undefined : record;
}

export function writeRecord<T>(store: Store, kind: Kind<T>, id: string, record: T): void {
  store.write(kind.name(id), JSON.stringify({ format: FORMAT, ...record }));
}
