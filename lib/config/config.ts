import { KINDS, UNWEIGHTED } from "../budget/usage.ts";
import { type Config, DEFAULT_CONFIG } from "./defaults.ts";
import type { ConfigFile } from "./schema.ts";

export { type Config, type ConfigFile, DEFAULT_CONFIG };

const LIMITS = ["tokens", "maxAgents", "maxParallel"] as const;

/** Lays a project's file over the user's. A repository can tighten a user's budget, no more. */
export function mergeConfig(user: ConfigFile, project: ConfigFile): Config {
  const own = user.budget ?? {};
  const hasOwnBudget = LIMITS.some((limit) => own[limit] !== undefined);
  const theirs = hasOwnBudget ? onlyStricter(project.budget ?? {}) : project.budget ?? {};
  const [weaker, stronger] = hasOwnBudget ? [theirs, own] : [own, theirs];
  const weights = { ...UNWEIGHTED, ...weaker.weights, ...stronger.weights };
  const budget = { ...DEFAULT_CONFIG.budget, ...weaker, ...stronger, weights };
  for (const limit of LIMITS) {
    if (own[limit] && theirs[limit]) budget[limit] = Math.min(own[limit], theirs[limit]);
  }
  const rules = [...user.sentinels ?? [], ...project.sentinels ?? []];
  return {
    budget,
    truncate: { ...DEFAULT_CONFIG.truncate, ...user.truncate, ...project.truncate },
    sentinels: [...new Map(rules.map((rule) => [rule.name, rule])).values()],
  };
}

/** Drops the settings that are looser than the defaults. */
function onlyStricter(budget: NonNullable<ConfigFile["budget"]>): typeof budget {
  const { enforce, windDownAt = 1, weights = {}, ...limits } = budget;
  return {
    ...limits,
    ...enforce === "all" && { enforce },
    windDownAt: Math.min(windDownAt, DEFAULT_CONFIG.budget.windDownAt),
    weights: Object.fromEntries(KINDS.map((kind) => [kind, Math.max(1, weights[kind] ?? 1)])),
  };
}
