// The files of the state folder. In-process adapters read these too, so nothing here does I/O.

import type { Budget, Place } from "../../lib/budget/budget.ts";
import type { Ledger } from "../../lib/budget/ledger.ts";
import { type Share, shareOf } from "../../lib/budget/standing.ts";
import type { HostName } from "../../lib/features.ts";
import { hashText } from "../../lib/hash.ts";
import { asObject, isObject, type JsonObject } from "../../lib/json.ts";
import type { Sentinels } from "../../lib/sentinels/sentinel.ts";

const FORMAT = 1;

export interface Session {
  id: string;
  host: HostName;
  /** The account that holds its spend. Sessions that /clear has joined share one. */
  account: string;
  /** Where its configuration is looked for. Empty until a hook has run. */
  project: string;
  /** The folders whose budgets cover it. */
  folders: string[];
  transcript?: string;
  /** When it was forked: older rows in its transcript are copies. */
  forkedAt?: number;
  /** The `HOOKKIT_BUDGET` of its latest run. */
  runBudget?: string;
  /** What its latest prompt showed, for `doctor`. */
  seen?: { at: number; version?: string; inProcess: boolean };
  /** Whether a person is at the keyboard, as the host last showed. */
  attended?: boolean;
  sentinels: Sentinels;
}

/** How far one transcript has been read. */
export interface Cursor {
  name: string;
  agent: string;
  offset: number;
  /** It is not expected to grow; `confirmed` once a later look has found that it did not. */
  settled?: boolean | "confirmed";
  /** What the transcript's format remembers of the rows up to `offset`. */
  notes?: JsonObject;
}

/** A folder of transcripts. One that is searched for workers has its last change in `listed`. */
export interface Source {
  folder: string;
  listed?: number;
  files: Cursor[];
}

/** A session's ledger, with the place in its transcripts up to which that is true. */
export interface Account {
  id: string;
  host: HostName;
  ledger: Ledger;
  sources: Source[];
  /** Rows from before this time are not its spend. */
  since: number;
  /** How many entries of its list of counted requests are valid. */
  counted: number;
  /** An in-process adapter writes this file, and the transcripts are not to be added to it. */
  inProcess?: boolean;
}

export interface StoredBudget extends Budget {
  /** The accounts under it. One whose session has ended leaves its share, to save a read. */
  members: Record<string, Share | null>;
}

/** One kind of file: where it is in the state folder, and what it cannot do without. */
export interface Kind<T> {
  path(id: string): string;
  isValid(record: JsonObject): record is JsonObject & T;
}

/** A file name for an id from outside, which is never trusted as a path. */
export function keyOf(id: string): string {
  return /^_?[a-z0-9-]{8,64}$/.test(id) ? id : `_${hashText(id).toString(36).padStart(8, "0")}`;
}

export const SESSION: Kind<Session> = {
  path: (id) => `sessions/${keyOf(id)}.json`,
  isValid: (record): record is JsonObject & Session =>
    [record.id, record.host, record.account, record.project].every((v) => typeof v === "string") &&
    [record.folders, asObject(record.sentinels).set].every(Array.isArray),
};

export const ACCOUNT: Kind<Account> = {
  path: (id) => `accounts/${keyOf(id)}.json`,
  isValid(record): record is JsonObject & Account {
    const { agents, dispatched, undone, tallies } = asObject(record.ledger);
    return [agents, dispatched, undone, record.sources].every(Array.isArray) && isObject(tallies) &&
      [record.since, record.counted].every(Number.isInteger);
  },
};

export const BUDGETS: Kind<{ budgets: StoredBudget[] }> = {
  path: () => "budgets.json",
  isValid: (record): record is { budgets: StoredBudget[] } =>
    Array.isArray(record.budgets) &&
    record.budgets.map(asObject).every(({ scope, members }) =>
      isObject(scope) && isObject(members)
    ),
};

/** The session that a host's process last ran. */
export const PROCESS: Kind<{ session: string }> = {
  path: (id) => `processes/${keyOf(id)}.json`,
  isValid: (record): record is { session: string } => typeof record.session === "string",
};

export function encodeRecord(record: object): string {
  return JSON.stringify({ format: FORMAT, ...record });
}

/** Gives `undefined` for a damaged file. Throws for a later format, which must not be replaced. */
export function decodeRecord<T>(kind: Kind<T>, text: string): T | undefined {
  let record: JsonObject;
  try {
    record = asObject(JSON.parse(text));
  } catch {
    return undefined;
  }
  if (typeof record.format === "number" && record.format > FORMAT) {
    throw new Error(
      `its state has format ${record.format}, from a newer hookkit: upgrade this one`,
    );
  }
  return record.format === FORMAT && kind.isValid(record) ? record : undefined;
}

export function placeOf({ account, folders }: Session): Place {
  return { ledger: account, folders };
}

/** The other accounts' shares of each budget. `ledgerOf` reads those that are still running. */
export function peerShares(
  budgets: StoredBudget[],
  own: string,
  now: number,
  ledgerOf: (account: string) => Ledger | undefined,
): Record<string, Share[]> {
  return Object.fromEntries(budgets.map(({ id, members }) => [
    id,
    Object.keys(members).filter((member) => member !== own).flatMap((member) => {
      const ledger = members[member] ? undefined : ledgerOf(member);
      return ledger ? shareOf(ledger, id, now) : members[member] ?? [];
    }),
  ]));
}
