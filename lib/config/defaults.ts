// Apart from the schema, since the library's types must not depend on valibot.
import type { BudgetSettings } from "../budget/budget.ts";
import { UNWEIGHTED } from "../budget/usage.ts";
import type { Rule } from "../sentinels/rules.ts";

/** The settings in force for a project. */
export interface Config {
  budget: BudgetSettings;
  truncate: { maxChars: number; contextShare: number };
  sentinels: Rule[];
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
  budget: { windDownAt: 0.9, weights: UNWEIGHTED },
  truncate: { maxChars: 400_000, contextShare: 0.3 },
  sentinels: [],
};
