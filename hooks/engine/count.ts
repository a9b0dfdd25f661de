// What a run has spent since its last transaction.

import { priceOf } from "../../lib/prices/price.ts";
import type { PlanReading } from "../../lib/spend/plan.ts";
import { reconcile } from "../../lib/spend/reconcile.ts";
import type { HostTotal } from "../../lib/spend/spend.ts";
import { addUsage } from "../../lib/spend/usage.ts";
import { HOSTS } from "../hosts/mod.ts";
import { catchUp } from "../meter/catch_up.ts";
import { readJournal } from "../store/journal.ts";
import { logFault } from "../store/log.ts";
import { LaterFormat, type Session } from "../store/records.ts";
import { countFacts, isAbandoned } from "./budgets.ts";
import { dropDeadClients } from "./clients.ts";
import type { Services } from "./services.ts";
import { type Shared, transact, type Transaction, withShared } from "./transaction.ts";

/** So many runs at rest stay open, and so many are closed at one time. */
const OPEN_AT_REST = 8;

/** Adds what the run's transcripts have gained to the facts, and gives any reading of the plan. */
export function readTranscripts(
  transaction: Transaction,
  sweep: boolean,
  expected: string[] = [],
): PlanReading[] {
  const { run, counted, now, services: { store } } = transaction;
  let plan: PlanReading[] = [];
  for (const session of run.sessions) {
    const format = HOSTS[session.host].transcripts;
    if (format === undefined) continue;
    const gains = catchUp(run, session, { format, counted, now, sweep, expected });
    // A total is compared only with everything that the session's files hold.
    const rest = gains.hostTotal &&
      catchUp(run, session, { format, counted, now, sweep: true, expected });
    transaction.facts = transaction.facts.concat(gains.facts, rest?.facts ?? []);
    if (gains.hostTotal) takeHostsTotal(transaction, session, gains.hostTotal);
    for (const problem of gains.problems) logFault(store, now, problem);
    plan = gains.plan ?? plan;
  }
  return plan;
}

function takeHostsTotal(
  { services: { store }, run, facts }: Transaction,
  session: Session,
  hostTotal: HostTotal,
): void {
  const total = ownPart(session, hostTotal);
  if (total === undefined) return;
  const id = session.countsAs ?? session.id;
  const seen = readJournal(store, run.id, 0, run.journalBytes).spends.concat(facts)
    .filter((fact) => fact.session === id && fact.at >= total.since);
  for (const spend of reconcile(seen, total, priceOf)) facts.push({ ...spend, session: id });
}

/** The host's total less what a fork took over, unless that cannot be told. */
function ownPart(session: Session, total: HostTotal): HostTotal | undefined {
  const { isPartial, forkedAt, transcript, host } = session;
  if (isPartial) return undefined;
  if (forkedAt === undefined) return total;
  const base = transcript && HOSTS[host].transcripts?.inheritedTotal?.(transcript, forkedAt);
  if (!base || base.since !== total.since) return undefined;
  return { ...total, usage: addUsage(total.usage, base.usage, -1), usd: total.usd - base.usd };
}

/** Counts all that a run has spent, outside a call of its own, and then does `work`. */
export function bringUpToDate<T>(
  services: Services,
  id: string,
  sweep: boolean,
  work: (transaction: Transaction, shared: Shared) => T,
): Promise<T> {
  function read(transaction: Transaction): void {
    dropDeadClients(transaction);
    readTranscripts(transaction, sweep || Object.keys(transaction.run.clients).length === 0);
  }
  return transact(services, id, read, (transaction, shared) => {
    const { project = "", runBudget } = transaction.run.sessions.at(-1) ?? {};
    countFacts(transaction, shared, services.loadConfig(project, runBudget).config);
    return work(transaction, shared);
  });
}

/** The other runs that have gone quiet, and whose last rows may not have been read. */
export function quietRuns(services: Services, { totals }: Shared, own: string): string[] {
  const others = Object.entries(totals.runs).filter(([id]) => id !== own).sort(([, a], [, b]) =>
    b.at - a.at
  );
  return others.filter(([, open], index) =>
    isAbandoned(services, open) || (index >= OPEN_AT_REST && Object.keys(open.claims).length === 0)
  ).slice(0, OPEN_AT_REST).map(([id]) => id);
}

/** Counts the rest of a quiet run, and takes it off the list that every step reads. */
export async function closeRun(services: Services, id: string): Promise<void> {
  await bringUpToDate(services, id, true, ({ facts }, { totals }) => {
    // With new facts it stays listed for once, since a crash could leave them out of the totals.
    if (facts.length === 0) delete totals.runs[id];
  }).catch((error) => {
    if (!(error instanceof LaterFormat)) throw error;
    return withShared(services, ({ totals }) => void delete totals.runs[id]);
  });
}
