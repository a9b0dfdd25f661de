import type { Amount } from "../budget/amount.ts";
import type { BudgetSettings } from "../budget/budget.ts";
import { KINDS, UNWEIGHTED } from "../spend/usage.ts";
import { type BudgetConfig, type Config, DEFAULT_CONFIG } from "./defaults.ts";
import type { ConfigFile } from "./schema.ts";

type BudgetSection = NonNullable<ConfigFile["budget"]>;

/** Keys that only the user's file may set. */
export const USER_KEYS = ["daily", "weekly", "prices"] as const;
const SESSION_LIMITS = ["tokens", "usd", "maxAgents", "maxParallel"] as const;
const KEY_OF_UNIT = { tokens: "tokens", usd: "usd", plan: "points" } as const;

/** Adds a subfolder's file to the one above it, key by key. */
export function nestConfig(above: ConfigFile, below: ConfigFile): ConfigFile {
  const weights = { ...above.budget?.weights, ...below.budget?.weights };
  const rules = [...above.sentinels ?? [], ...below.sentinels ?? []];
  return {
    budget: { ...above.budget, ...below.budget, weights },
    loops: below.loops ?? above.loops,
    truncate: { ...above.truncate, ...below.truncate },
    sentinels: [...new Map(rules.map((rule) => [rule.name, rule])).values()],
    ...(above.secrets ?? below.secrets) && { secrets: "mask" },
  };
}

/**
 * Lays a project's settings over the user's. They can tighten what the user set, and no more.
 * `forThisRun` takes the place of the session's ceiling in its unit.
 */
export function mergeConfig(user: ConfigFile, project: ConfigFile, forThisRun?: Amount): Config {
  const { budget: nested = {}, truncate, sentinels = [], secrets } = nestConfig(user, project);
  const [mine, theirs] = [user.budget ?? {}, project.budget ?? {}];
  const own = tightened(mine, theirs);
  const hasSessionLimit = forThisRun || SESSION_LIMITS.some((limit) => mine[limit]);
  const { windDownAt = DEFAULT_CONFIG.budget.windDownAt, enforce, weights } = nested;
  const budget: BudgetConfig = {
    ...hasSessionLimit ? own : { windDownAt, enforce, weights: { ...UNWEIGHTED, ...weights } },
    own,
  };
  for (const key of USER_KEYS) Object.assign(budget, { [key]: mine[key] });
  for (const key of [...SESSION_LIMITS, "plan"] as const) {
    budget[key] = lower(mine[key], theirs[key]);
  }
  if (forThisRun) budget[KEY_OF_UNIT[forThisRun.unit]] = forThisRun.value;

  const hasCeiling = forThisRun ?? mine.tokens ?? mine.usd ?? mine.daily ?? mine.weekly ??
    mine.plan;
  const { checkIn = DEFAULT_CONFIG.budget.checkIn } = mine;
  budget.checkIn = hasCeiling || !checkIn ? false : lower(checkIn, theirs.checkIn || undefined);
  const loops = user.loops === true || (project.loops ?? user.loops ?? DEFAULT_CONFIG.loops);
  return {
    budget,
    truncate: { ...DEFAULT_CONFIG.truncate, ...truncate },
    sentinels,
    ...secrets && { secrets },
    loops,
  };
}

function lower(one: number | undefined, other: number | undefined): number | undefined {
  return one && other ? Math.min(one, other) : one ?? other;
}

/** The user's settings, and of the project's those that are stricter than the defaults. */
function tightened(mine: BudgetSection, theirs: BudgetSection): BudgetSettings {
  const weights = { ...UNWEIGHTED };
  for (const kind of KINDS) {
    weights[kind] = mine.weights?.[kind] ?? Math.max(1, theirs.weights?.[kind] ?? 1);
  }
  const windDownAt = mine.windDownAt ?? lower(DEFAULT_CONFIG.budget.windDownAt, theirs.windDownAt)!;
  return { windDownAt, enforce: mine.enforce, weights };
}
