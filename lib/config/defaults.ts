// Apart from the schema, since the library's types must not depend on valibot.
import type { BudgetSettings } from "../budget/budget.ts";
import type { Amount } from "../budget/amount.ts";
import type { OwnPrices } from "../prices/price.ts";
import { UNWEIGHTED } from "../spend/usage.ts";
import type { Rule } from "../sentinels/rules.ts";

/** The `budget` section. Each ceiling that is set is a budget of its own. */
export interface BudgetConfig extends BudgetSettings {
  /** Ceilings for each session: tokens, dollars, and points of the plan's five-hour window. */
  tokens?: number;
  usd?: number;
  points?: number;
  /** Ceilings for all sessions together. */
  daily?: Amount;
  weekly?: Amount;
  /** The percent that neither window of the plan may reach. */
  plan?: number;
  /** Dollars after which a run with no budget of the user's pauses and asks. */
  checkIn?: number | false;
  maxAgents?: number;
  maxParallel?: number;
  prices?: OwnPrices;
  /** The settings for the budgets that the user set, which a project can only tighten. */
  own?: BudgetSettings;
}

/** The settings in force for a project. */
export interface Config {
  budget: BudgetConfig;
  /** Whether the loop breaker is on. */
  loops: boolean;
  truncate: { maxChars: number; contextShare: number };
  sentinels: Rule[];
  secrets?: "mask";
}

/**
 * The settings that hold when no file says otherwise.
 *
 * @example
 * ```ts
 * import { DEFAULT_CONFIG } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(DEFAULT_CONFIG.budget.windDownAt, 0.9);
 * ```
 */
export const DEFAULT_CONFIG: Config = {
  budget: { windDownAt: 0.9, weights: UNWEIGHTED, checkIn: 25 },
  loops: true,
  truncate: { maxChars: 400_000, contextShare: 0.3 },
  sentinels: [],
};
