import { pathWithin } from "../paths.ts";
import type { Usage } from "./usage.ts";

/** The `budget` section of the configuration. */
export interface BudgetSettings {
  /** A ceiling for each session. */
  tokens?: number;
  /** The share of the ceiling at which wind-down begins, at the latest. */
  windDownAt: number;
  /** Who is stopped. When unset: `workers` with a person at the keyboard, else `all`. */
  enforce?: "advise" | "workers" | "all";
  maxAgents?: number;
  maxParallel?: number;
  weights: Usage;
}

/** A ceiling on the tokens of one session, or of all sessions in a folder. */
export interface Budget {
  id: string;
  name?: string;
  scope: { ledger: string } | { folder: string };
  ceiling: number;
  /** Epoch milliseconds; 0 covers the whole session. */
  startedAt: number;
  endsAt?: number;
  /** For a configured budget: its ceiling before `budget set` or `end`. */
  configuredAs?: number;
  maxAgents?: number;
  maxParallel?: number;
}

/** The id of the budget that a session gets from the configuration. */
export const CONFIGURED = "configured";

/** The ceiling of a budget that limits only the number of workers. JSON has no infinity. */
export const NO_CEILING = Number.MAX_SAFE_INTEGER;

/** Where a session runs, and the ledger that holds its spend. */
export interface Place {
  ledger: string;
  /** Resolved paths that the session belongs to: its project, and its working folder. */
  folders: string[];
}

export function isLive(budget: Budget, now: number): boolean {
  return budget.endsAt === undefined || budget.endsAt > now;
}

export function covers({ scope }: Budget, place: Place): boolean {
  if ("ledger" in scope) return scope.ledger === place.ledger;
  return place.folders.some((folder) => pathWithin(scope.folder, folder) !== undefined);
}

/**
 * A session's configured budget, as `budget set` or `end` has left it until it is configured anew.
 * Without a ceiling it still keeps the session's total, and may limit the number of workers.
 */
export function configuredBudget(
  stored: Budget[],
  ledger: string,
  settings: BudgetSettings,
): Budget {
  const amended = stored.find((budget) =>
    budget.id === CONFIGURED && covers(budget, { ledger, folders: [] }) &&
    (settings.tokens === undefined || settings.tokens === budget.configuredAs)
  );
  const { tokens: ceiling = NO_CEILING, maxAgents, maxParallel } = settings;
  return amended ??
    {
      id: CONFIGURED,
      scope: { ledger },
      ceiling,
      configuredAs: ceiling,
      startedAt: 0,
      maxAgents,
      maxParallel,
    };
}

/** The budgets that a session's requests are counted against now. */
export function countingBudgets(
  stored: Budget[],
  place: Place,
  settings: BudgetSettings,
  now: number,
): Budget[] {
  const started = stored.filter((budget) => budget.id !== CONFIGURED && covers(budget, place));
  return [...started, configuredBudget(stored, place.ledger, settings)]
    .filter((budget) => isLive(budget, now));
}

/** Of those, the ones that limit it: a started budget replaces the configured one. */
export function bindingBudgets(counting: Budget[]): Budget[] {
  const started = counting.filter((budget) => budget.id !== CONFIGURED);
  if (started.length > 0) return started;
  return counting.filter(({ ceiling, maxAgents, maxParallel }) =>
    ceiling < NO_CEILING || maxAgents !== undefined || maxParallel !== undefined
  );
}
