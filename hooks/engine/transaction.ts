// The one way in which a run changes: under its own lock, and then briefly under the shared one.

import { retire } from "../../lib/budget/agents.ts";
import { type Budget, covers, isShared, SESSION } from "../../lib/budget/budget.ts";
import { type CountedList, countedName, ENTRY_BYTES, openCounted } from "../store/counted.ts";
import { appendJournal, type Fact, readJournal } from "../store/journal.ts";
import { logFault } from "../store/log.ts";
import { migrate } from "../store/migrate.ts";
import { SHARED_LOCK } from "../store/prune.ts";
import {
  BUDGETS,
  readIfValid,
  readRecord,
  RUN,
  type Run,
  TOTALS,
  type Totals,
  writeRecord,
} from "../store/records.ts";
import { newRun, rebuildRun } from "../store/runs.ts";
import { type Store, withLock } from "../store/store.ts";
import { share } from "../store/totals.ts";
import type { Services } from "./services.ts";

/** A run while its lock is held. */
export interface Transaction {
  services: Services;
  now: number;
  run: Run;
  counted: CountedList;
  /** What this transaction adds to the journal. */
  facts: Fact[];
  /** What the user is to be told of, once a session. */
  problems: string[];
}

/** What all runs share, while its lock is held. */
export interface Shared {
  budgets: Budget[];
  totals: Totals;
  /** Set if the stored budgets cannot be read. */
  problem?: string;
}

/** Runs `work` on what is shared, and stores the totals. `budgets` are stored if they are replaced. */
export async function withShared<T>(
  { store, clock }: Services,
  work: (shared: Shared) => T,
): Promise<T> {
  await migrate(store, clock.now());
  return await withLock(store, SHARED_LOCK, () => changeShared(store, work));
}

function changeShared<T>(store: Store, work: (shared: Shared) => T): T {
  const stored = readRecord(store, BUDGETS);
  const budgets = typeof stored === "object" ? stored.budgets : [];
  const problem = stored === "damaged"
    ? `${
      store.pathOf(BUDGETS.name(""))
    } is damaged, so no started budget holds. Run hookkit budget start again.`
    : undefined;
  const totals = readIfValid(store, TOTALS) ?? { budgets: {}, runs: {}, plans: {} };
  const [shared, before] = [{ budgets, totals, problem }, JSON.stringify(totals)];
  const result = work(shared);
  if (shared.budgets !== budgets) writeRecord(store, BUDGETS, "", { budgets: shared.budgets });
  if (JSON.stringify(totals) !== before) writeRecord(store, TOTALS, "", totals);
  return result;
}

/**
 * Changes a run in two steps. `read` may be slow, and holds up only this run. `decide` sees the
 * shared totals, must count the new facts, and must be quick.
 */
export async function transact<T>(
  services: Services,
  id: string,
  read: (transaction: Transaction) => void,
  decide: (transaction: Transaction, shared: Shared) => T,
): Promise<T> {
  const { store, clock } = services;
  return await withLock(store, `runs/${id}.lock`, () => {
    const [now, problems] = [clock.now(), [] as string[]];
    const run = openRun(store, id, now, problems);
    const transaction = {
      services,
      now,
      run,
      counted: openCounted(store, run),
      facts: [],
      problems,
    };
    // A run that was damaged is written whatever happens.
    const before = problems.length > 0 ? "" : JSON.stringify(run);
    read(transaction);
    return withLock(store, SHARED_LOCK, () =>
      changeShared(store, (shared) => {
        catchUpTotals(transaction, shared.totals);
        const result = decide(transaction, shared);
        commit(transaction, shared.totals, before);
        return result;
      }));
  });
}

function openRun(store: Store, id: string, now: number, problems: string[]): Run {
  const stored = readRecord(store, RUN, id);
  if (typeof stored === "object") {
    // Without its list of counted requests, the run only reads on from where it was.
    const size = stored.countedEntries && store.stat(countedName(id))?.size || 0;
    stored.countedEntries = Math.min(stored.countedEntries, Math.floor(size / ENTRY_BYTES));
    return stored;
  }
  if (stored === undefined) return newRun(id);
  const problem = `${
    store.pathOf(RUN.name(id))
  } was damaged. Its spend is counted again, but its sentinels are lost.`;
  problems.push(problem);
  logFault(store, now, problem);
  const own = (readIfValid(store, BUDGETS)?.budgets ?? [])
    .filter((budget) => !isShared(budget) && covers(budget, { ledger: id, folders: [] }));
  return rebuildRun(store, id, [...own, { id: SESSION, startedAt: 0 }]);
}

/** The run is stored before the totals, so a crash can leave them behind it, and never ahead. */
function catchUpTotals(
  { services: { store }, run, facts, now }: Transaction,
  totals: Totals,
): void {
  const { id, journalBytes } = run;
  const open = totals.runs[id];
  if (open === undefined) {
    totals.runs[id] = { at: now, pids: [], journalBytes, claims: {} };
    if (facts.length > 0) writeRecord(store, TOTALS, "", totals);
  } else if (open.journalBytes < journalBytes) {
    share(totals, run, readJournal(store, id, open.journalBytes, journalBytes).spends);
    open.journalBytes = journalBytes;
  }
}

function commit(
  { services: { store }, run, counted, facts }: Transaction,
  totals: Totals,
  before: string,
): void {
  const { ledger, retired } = retire(run.ledger);
  run.ledger = ledger;
  run.countedEntries = counted.save();
  run.journalBytes = appendJournal(store, run.id, run.journalBytes, {
    spends: facts,
    agents: retired,
  });
  if (JSON.stringify(run) !== before) writeRecord(store, RUN, run.id, run);
  if (totals.runs[run.id]) totals.runs[run.id].journalBytes = run.journalBytes;
}
