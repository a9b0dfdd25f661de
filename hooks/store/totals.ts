// The totals of the budgets that several runs share. They are only a cache of the journals.

import { type Budget, covers } from "../../lib/budget/budget.ts";
import { addSpend } from "../../lib/spend/totals.ts";
import { countsFor, type Fact, readJournal } from "./journal.ts";
import { KEEP_MS } from "./prune.ts";
import type { Run, SharedCounters, Totals } from "./records.ts";
import { listRuns, placeOf } from "./runs.ts";
import type { Store } from "./store.ts";

/** A file's time of change can be this much behind the clock. */
const COARSE_MS = 2000;

function addTo(counters: SharedCounters, id: string, facts: Fact[]): void {
  const budget = { id, ...counters };
  counters.totals = facts.filter((fact) => countsFor(budget, fact)).reduce(
    addSpend,
    counters.totals,
  );
}

/** Adds a run's new facts to every shared budget that covers it. */
export function share(totals: Totals, run: Run, facts: Fact[]): void {
  // A session that is resumed after it was pruned is read again, and the totals have it already.
  const fresh = facts.filter(({ at }) => at > (totals.runs[run.id]?.at ?? 0) - KEEP_MS);
  for (const [id, counters] of Object.entries(totals.budgets)) {
    if (covers(counters, placeOf(run))) addTo(counters, id, fresh);
  }
}

/** A shared budget's counters. At its first use, and in each new period, they are counted anew. */
export function sharedCounters(store: Store, totals: Totals, budget: Budget): SharedCounters {
  const { id, scope, startedAt, endsAt, every } = budget;
  const known = totals.budgets[id];
  if (known?.startedAt === startedAt) return Object.assign(known, { endsAt });

  const counters: SharedCounters = { scope, startedAt, endsAt, totals: [], started: 0 };
  for (const run of listRuns(store, startedAt - COARSE_MS)) {
    if (!covers(budget, placeOf(run))) continue;
    const upTo = totals.runs[run.id]?.journalBytes ?? run.journalBytes;
    addTo(counters, id, readJournal(store, run.id, 0, upTo).spends);
    if (!every) counters.started += run.ledger.counters[id]?.started ?? 0;
  }
  return totals.budgets[id] = counters;
}
