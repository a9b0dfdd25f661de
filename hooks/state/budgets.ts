import { BUDGETS, type StoredBudget } from "./records.ts";
import { readRecord, statePath, writeRecord } from "./store.ts";

/** The started budgets, and what is wrong if they cannot be read. */
export function loadBudgets(): { stored: StoredBudget[]; problem?: string } {
  const record = readRecord(BUDGETS);
  if (record !== "damaged") return { stored: record?.budgets ?? [] };
  const problem = `${statePath(BUDGETS.path(""))} is damaged, so no started budget holds. ` +
    "Run hookkit budget start again.";
  return { stored: [], problem };
}

export function saveBudgets(budgets: StoredBudget[]): void {
  writeRecord(BUDGETS, "", { budgets });
}
