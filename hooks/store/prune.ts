import { isConfigured } from "../../lib/budget/budget.ts";
import { liveSentinels, type Sentinels } from "../../lib/sentinels/sentinel.ts";
import { OLD_STATE } from "./migrate.ts";
import { BUDGETS, LINK, PROCESS, readIfValid, readRecord, TOTALS, writeRecord } from "./records.ts";
import { listRuns, runIdOf } from "./runs.ts";
import { type Store, withLock } from "./store.ts";

const DAY_MS = 24 * 3_600_000;
export const KEEP_MS = 30 * DAY_MS;

/** The lock on `budgets.json`, `totals.json` and `recent.json`. */
export const SHARED_LOCK = "lock";

/** All that hookkit has ever kept in the state folder. */
export const STATE_NAMES =
  `runs links clients warnings budgets.json totals.json recent.json log.jsonl
  log.old.jsonl faults.jsonl faults.old.jsonl pruned lock secrets.key ${OLD_STATE} sessions accounts processes`
    .split(/\s+/);

/**
 * Once a day, removes what has been idle for 30 days. A run stays for a live sentinel or a budget
 * of its own; a shared budget keeps the run's spend in its totals.
 */
export async function prune(store: Store, now: number): Promise<void> {
  const ageOf = (name: string): number => now - (store.stat(name)?.changedAt ?? 0);
  if (ageOf("pruned") < DAY_MS) return;
  store.write("pruned", `${now}\n`);
  const stored = readRecord(store, BUDGETS) ?? { budgets: [] };
  if (stored === "damaged") return;

  const isKept = ({ endsAt = now }: { endsAt?: number }): boolean => now - endsAt < KEEP_MS;
  const needed = new Set(
    stored.budgets.flatMap((budget) =>
      "ledger" in budget.scope && !isConfigured(budget) && isKept(budget) ? budget.scope.ledger : []
    ),
  );
  const gone = new Set<string>();
  for (const { id, sessions } of listRuns(store)) {
    const owes = sessions.some(({ states }) =>
      liveSentinels(states.sentinels as Sentinels ?? { set: [] }, now).length > 0
    );
    if (ageOf(`runs/${id}.json`) < KEEP_MS || owes || needed.has(id)) continue;
    for (const ending of ["jsonl", "counted", "json", "lock"]) store.remove(`runs/${id}.${ending}`);
    gone.add(id);
  }

  const runOf: Record<string, (key: string) => string | undefined> = {
    links: (key) => readIfValid(store, LINK, key)?.run,
    clients: (key) => runIdOf(store, readIfValid(store, PROCESS, key)?.open.at(-1) ?? ""),
    warnings: () => undefined,
  };
  for (const [folder, find] of Object.entries(runOf)) {
    for (const name of store.list(folder).filter((name) => ageOf(`${folder}/${name}`) >= KEEP_MS)) {
      const run = find(name.replace(/\.json$/, ""));
      if (!run || !store.stat(`runs/${run}.json`)) store.remove(`${folder}/${name}`);
    }
  }
  if (ageOf(OLD_STATE) >= KEEP_MS) store.remove(OLD_STATE);

  await withLock(store, SHARED_LOCK, () => {
    const [{ budgets = [] } = {}, totals] = [
      readIfValid(store, BUDGETS),
      readIfValid(store, TOTALS),
    ];
    const kept = budgets.filter((one) =>
      isKept(one) && !("ledger" in one.scope && gone.has(one.scope.ledger))
    );
    if (kept.length === budgets.length) return;
    writeRecord(store, BUDGETS, "", { budgets: kept });
    for (const budget of budgets) if (!kept.includes(budget)) delete totals?.budgets[budget.id];
    if (totals) writeRecord(store, TOTALS, "", totals);
  });
}
