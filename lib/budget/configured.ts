import type { Config } from "../config/defaults.ts";
import type { Amount } from "./amount.ts";
import {
  type Budget,
  covers,
  isConfigured,
  NO_CEILING,
  type Place,
  PLAN,
  SESSION,
} from "./budget.ts";

/** The budgets that the configuration gives a run. The first counts it even with no ceiling. */
function configuredBudgets(ledger: string, settings: Config["budget"]): Budget[] {
  const { tokens = NO_CEILING, usd, points, daily, weekly, plan, maxAgents, maxParallel } =
    settings;
  const made = (id: string, { unit, value }: Amount, more: Partial<Budget> = {}): Budget => ({
    id,
    name: id.split("-")[0],
    scope: { ledger },
    unit,
    ceiling: value,
    configuredAs: value,
    startedAt: 0,
    ...more,
  });
  const scope = { all: true } as const;
  return [
    made(SESSION, { unit: "tokens", value: tokens }, { maxAgents, maxParallel }),
    usd && made(`${SESSION}-usd`, { unit: "usd", value: usd }),
    points && made(`${SESSION}-plan`, { unit: "plan", value: points }),
    daily && made("daily", daily, { scope, every: "day", settings: settings.own }),
    weekly && made("weekly", weekly, { scope, every: "week", settings: settings.own }),
    // It has a period only so that one "Go on" does not lift it for good.
    plan &&
    made(PLAN, { unit: "plan", value: plan }, { scope, every: "day", settings: settings.own }),
  ].filter((budget) => typeof budget === "object");
}

/**
 * Every budget that covers a run, ended ones included. A configured one stays as `budget set` or
 * `end` has left it until it is configured anew, or until its day or week is over.
 */
export function budgetsOf(
  stored: Budget[],
  place: Place,
  settings: Config["budget"],
  startOf: (period: "day" | "week") => number,
): Budget[] {
  const inPeriod = (budget: Budget): Budget =>
    budget.every
      ? { ...budget, startedAt: Math.max(budget.startedAt, startOf(budget.every)) }
      : budget;
  const covering = stored.filter((budget) => covers(budget, place));
  const configured = configuredBudgets(place.ledger, settings).map(inPeriod).map((budget) => {
    const changed = covering.find(({ id, startedAt, configuredAs }) =>
      id === budget.id && startedAt === budget.startedAt &&
      (configuredAs === budget.ceiling || budget.ceiling === NO_CEILING)
    );
    return changed ? { ...budget, ceiling: changed.ceiling, endsAt: changed.endsAt } : budget;
  });
  const started = covering.filter((budget) => !isConfigured(budget)).map((budget) => (
    { ...inPeriod(budget), settings: { ...settings.own, ...budget.settings } }
  ));
  return [...started, ...configured];
}
