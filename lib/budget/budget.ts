import { pathWithin } from "../paths.ts";
import type { Usage } from "../spend/usage.ts";
import type { Unit } from "./amount.ts";

/** How a budget is held. */
export interface BudgetSettings {
  /** The share of the ceiling at which wind-down begins, at the latest. */
  windDownAt: number;
  /** Who is stopped: nobody, subagents, or the main agent too, which is the default. */
  enforce?: "advise" | "workers" | "all";
  weights: Usage;
}

/**
 * What a budget covers: one run, every session in a folder, every agent below a command of
 * `hookkit run`, or all sessions.
 */
export type Scope = { ledger: string } | { folder: string } | { command: string } | { all: true };

/** A ceiling on what some sessions may spend. */
export interface Budget {
  id: string;
  name?: string;
  scope: Scope;
  /** Default: tokens. */
  unit?: Unit;
  ceiling: number;
  /** Epoch milliseconds; 0 covers the whole run. */
  startedAt: number;
  endsAt?: number;
  /** It counts anew in each such period, and `startedAt` moves on with it. */
  every?: "day" | "week";
  /** For a configured budget: its ceiling before `budget set` or `end`. */
  configuredAs?: number;
  /** For a started one: the ceiling that it began with. */
  firstCeiling?: number;
  maxAgents?: number;
  maxParallel?: number;
  /** Its own settings, in place of those of the decision's context. */
  settings?: Partial<BudgetSettings>;
}

/** The id of the budget that counts a whole run, with or without a ceiling. */
export const SESSION = "session";
/** The id of the budget on the level of the plan's windows. */
export const PLAN = "plan";

/** The ceiling of a budget that only counts, or limits subagents. JSON has no infinity. */
export const NO_CEILING = Number.MAX_SAFE_INTEGER;

/** All that decides which budgets cover a run. */
export interface Place {
  ledger: string;
  /** Resolved paths that its sessions belong to. */
  folders: string[];
  /** The commands of `hookkit run` above it. */
  commands?: string[];
}

export function isLive({ endsAt }: Budget, now: number): boolean {
  return endsAt === undefined || endsAt > now;
}

export function isConfigured(budget: Budget): boolean {
  return budget.configuredAs !== undefined;
}

/** Other runs spend under it too. */
export function isShared({ scope }: Budget): boolean {
  return !("ledger" in scope);
}

export function hasLimit({ ceiling, maxAgents, maxParallel }: Budget): boolean {
  return ceiling < NO_CEILING || (maxAgents ?? maxParallel) !== undefined;
}

export function covers({ scope }: Pick<Budget, "scope">, place: Place): boolean {
  if ("ledger" in scope) return scope.ledger === place.ledger;
  if ("command" in scope) return place.commands?.includes(scope.command) ?? false;
  if ("all" in scope) return true;
  return place.folders.some((folder) => pathWithin(scope.folder, folder) !== undefined);
}

/** The key of a budget's totals. The configured budgets of a session all count the same. */
export function countsAs({ id }: Pick<Budget, "id">): string {
  return id.startsWith(`${SESSION}-`) ? SESSION : id;
}
