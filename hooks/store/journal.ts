// A run's facts, one JSON row a line. Rows count only once the run is stored with their length, so
// a crash between the two writes loses nothing and counts nothing twice.

import type { Budget } from "../../lib/budget/budget.ts";
import type { Agent } from "../../lib/budget/ledger.ts";
import { isWithin } from "../../lib/budget/record_spend.ts";
import type { Spend } from "../../lib/spend/spend.ts";
import { parseRecord } from "./records.ts";
import type { Store } from "./store.ts";

export interface Fact extends Spend {
  session: string;
  /** Seen in process, and not read from a transcript. */
  metered?: boolean;
  /** State format 1 kept no times, only a sum for each budget: this is the one that it is for. */
  only?: string;
}

export interface Journal {
  spends: Fact[];
  /** The subagents that have left the ledger. */
  agents: Agent[];
}

export function journalName(run: string): string {
  return `runs/${run}.jsonl`;
}

export function countsFor(
  budget: Pick<Budget, "id" | "startedAt" | "endsAt">,
  fact: Fact,
): boolean {
  return fact.only === undefined ? isWithin(budget, fact) : fact.only === budget.id;
}

/** The whole rows between two offsets, and where they end. */
export function readJournal(
  store: Store,
  run: string,
  from = 0,
  to = Infinity,
): Journal & { end: number } {
  const bytes = store.read(journalName(run), from)?.subarray(0, to - from) ?? new Uint8Array();
  const whole = bytes.subarray(0, bytes.lastIndexOf(0x0a) + 1);
  const journal = { spends: [] as Fact[], agents: [] as Agent[], end: from + whole.length };
  for (const line of new TextDecoder().decode(whole).split("\n")) {
    const { spend, agent } = line === "" ? {} as ReturnType<typeof parseRecord> : parseRecord(line);
    if (spend) journal.spends.push(spend as Fact);
    if (agent) journal.agents.push(agent as Agent);
  }
  return journal;
}

/** Writes rows at the end of what is valid, and gives the new length. */
export function appendJournal(
  store: Store,
  run: string,
  at: number,
  { spends, agents }: Journal,
): number {
  const rows = [...spends.map((spend) => ({ spend })), ...agents.map((agent) => ({ agent }))];
  if (rows.length === 0) return at;
  const bytes = new TextEncoder().encode(rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  store.append(journalName(run), bytes, at);
  return at + bytes.length;
}
