// Which budgets a command is about, and how they stand.

import {
  type Budget,
  hasLimit,
  isConfigured,
  isLive,
  isShared,
  type Place,
} from "../../lib/budget/budget.ts";
import { changeCounters, emptyLedger } from "../../lib/budget/ledger.ts";
import { type BudgetStatus, byUrgency, statusOf } from "../../lib/budget/status.ts";
import type { Config } from "../../lib/config/defaults.ts";
import { pathWithin } from "../../lib/paths.ts";
import { budgetsAt, peersOf } from "../engine/budgets.ts";
import { bringUpToDate } from "../engine/count.ts";
import type { Services } from "../engine/services.ts";
import { recentSessions } from "../engine/sessions.ts";
import { type Shared, withShared } from "../engine/transaction.ts";
import { realFolder } from "../files.ts";
import { variable } from "../folders.ts";
import { LaterFormat, readIfValid, RUN, type Run, TOTALS } from "../store/records.ts";
import { placeOf, runIdOf } from "../store/runs.ts";

/** Where a command stands: in one session's run, or in a plain terminal. */
export interface Viewpoint {
  place: Place;
  config: Config;
  run?: Run;
}

/** Counts what the open runs, and one more, have spent since their last hooks. */
export async function refresh(
  services: Services,
  session: string | undefined,
  sweep: boolean,
): Promise<void> {
  const { store } = services;
  const ids = new Set(Object.keys(readIfValid(store, TOTALS)?.runs ?? {}));
  const own = session === undefined ? undefined : runIdOf(store, session);
  if (own && store.stat(RUN.name(own))) ids.add(own);
  for (const id of ids) {
    await bringUpToDate(services, id, sweep, () => {}).catch((error) => {
      if (!(error instanceof LaterFormat) || id === own) throw error;
      console.error(`hookkit: ${error.message}`);
    });
  }
}

export function viewpointOf(
  { store, loadConfig }: Services,
  session: string | undefined,
): Viewpoint {
  const ledger = session === undefined ? "" : runIdOf(store, session);
  const run = session === undefined ? undefined : readIfValid(store, RUN, ledger);
  const known = run?.sessions.find(({ id, project }) => id === session && project !== "");
  if (run && known) {
    return { run, place: placeOf(run), config: loadConfig(known.project, known.runBudget).config };
  }
  const here = realFolder(".");
  const place = { ledger, folders: [here], commands: variable("HOOKKIT_RUN")?.split(" ") };
  return { run, place, config: loadConfig(here, variable("HOOKKIT_BUDGET")).config };
}

/** The latest session in this folder, or above or below it. */
export function latestSessionHere({ store }: Services): string | undefined {
  const here = realFolder(".");
  return recentSessions(store).find(({ project }) =>
    project !== "" && (pathWithin(project, here) ?? pathWithin(here, project)) !== undefined
  )?.session;
}

/** How one budget stands. A shared one has wound down if any of its runs has. */
export function statusAt(
  services: Services,
  shared: Shared,
  { run, config }: Viewpoint,
  budget: Budget,
): BudgetStatus {
  const ledger = isShared(budget) || run === undefined ? emptyLedger() : run.ledger;
  const peers = peersOf(services, shared, [budget], { id: "", ledger });
  if (isShared(budget)) {
    changeCounters(ledger, budget.id, { woundDown: peers[budget.id].woundDown });
  }
  const [now, plan] = [services.clock.now(), Object.values(shared.totals.plans).flat()];
  const context = {
    now,
    budgets: [budget],
    peers,
    plan,
    settings: config.budget,
    can: () => true,
    attended: false,
  };
  return statusOf(ledger, budget, context);
}

/**
 * The live budgets of a session or of this folder, the one that decides first, or else the last
 * that ended. A folder with no started budget of its own stands for its latest session.
 */
export function statusesInView(
  services: Services,
  shared: Shared,
  session: string | undefined,
): BudgetStatus[] {
  const now = services.clock.now();
  function seenFrom(session: string | undefined): BudgetStatus[] {
    const view = viewpointOf(services, session);
    return budgetsAt(services, shared.budgets, view.place, view.config)
      .filter((budget) =>
        (hasLimit(budget) || budget.endsAt) && (session !== undefined || isShared(budget))
      )
      .map((budget) => statusAt(services, shared, view, budget));
  }
  const all = seenFrom(session);
  const hasOwn = all.some(({ budget }) => !isConfigured(budget) && isLive(budget, now));
  const latest = session === undefined ? latestSessionHere(services) : undefined;
  const more = (latest === undefined ? [] : seenFrom(latest)).filter(({ budget }) =>
    !all.some((one) => one.budget.id === budget.id) && (!hasOwn || isConfigured(budget))
  );
  const statuses = [...all, ...more];
  const live = statuses.filter(({ budget }) => isLive(budget, now)).sort(byUrgency);
  return live.length > 0
    ? live
    : statuses.sort((a, b) => b.budget.endsAt! - a.budget.endsAt!).slice(0, 1);
}

/** Runs `work` on the budgets, and refuses to take a damaged list of them for none. */
export function withBudgets<T>(services: Services, work: (shared: Shared) => T): Promise<T> {
  return withShared(services, (shared) => {
    if (shared.problem) throw new Error(shared.problem);
    return work(shared);
  });
}
