import type { Budget, Place } from "../../lib/budget/budget.ts";
import { changeCounters, countersOf, emptyLedger } from "../../lib/budget/ledger.ts";
import type { HostName } from "../../lib/core/features.ts";
import { addSpend } from "../../lib/spend/totals.ts";
import { countedName, ENTRY_BYTES } from "./counted.ts";
import { countsFor, type Fact, readJournal } from "./journal.ts";
import { keyOf, LaterFormat, LINK, readIfValid, RUN, type Run, type Session } from "./records.ts";
import type { Store } from "./store.ts";

export function runIdOf(store: Store, session: string): string {
  return readIfValid(store, LINK, session)?.run ?? keyOf(session);
}

export function newRun(id: string): Run {
  const lists = { folders: [], commands: [], sessions: [] };
  return { id, ...lists, clients: {}, ledger: emptyLedger(), journalBytes: 0, countedEntries: 0 };
}

/** A run's session, which is added if no hook has reported on it yet. */
export function sessionIn(run: Run, id: string, host: HostName = "claude"): Session {
  const known = run.sessions.find((session) => session.id === id);
  if (known) return known;
  const session = { id, host, project: "", states: {}, cursors: [], sweptAt: 0, metered: [] };
  run.sessions.push(session);
  return session;
}

export function placeOf({ id, folders, commands }: Run): Place {
  return { ledger: id, folders, commands };
}

/** The runs whose files have changed since some time. One of a later format goes to `onSkipped`. */
export function* listRuns(
  store: Store,
  since = 0,
  onSkipped = (_why: string): void => {},
): Generator<Run> {
  for (const name of store.list("runs").filter((name) => name.endsWith(".json"))) {
    if ((store.stat(`runs/${name}`)?.changedAt ?? 0) < since) continue;
    try {
      const run = readIfValid(store, RUN, name.replace(/\.json$/, ""));
      if (run) yield run;
    } catch (error) {
      if (!(error instanceof LaterFormat)) throw error;
      onSkipped(error.message);
    }
  }
}

/** Counts facts again in the ledger of a run, under those of its budgets that no other run shares. */
export function recount(
  run: Run,
  facts: Fact[],
  budgets: Pick<Budget, "id" | "startedAt" | "endsAt">[],
): void {
  for (const budget of budgets) {
    const totals = facts.filter((fact) => countsFor(budget, fact)).reduce(addSpend, []);
    changeCounters(run.ledger, budget.id, { ...countersOf(run.ledger, budget.id), totals });
  }
}

/** What can be known of a damaged run from its journal. */
export function rebuildRun(store: Store, id: string, budgets: Parameters<typeof recount>[2]): Run {
  const run = newRun(id);
  const { spends, end } = readJournal(store, id);
  run.journalBytes = end;
  run.countedEntries = Math.floor((store.stat(countedName(id))?.size ?? 0) / ENTRY_BYTES);
  recount(run, spends, budgets);
  for (const { session, at, metered, only } of spends) {
    if (metered || only) sessionIn(run, session).metered = [[0, at]];
  }
  return run;
}
