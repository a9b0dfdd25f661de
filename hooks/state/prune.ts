import { CONFIGURED } from "../../lib/budget/budget.ts";
import { liveSentinels } from "../../lib/sentinels/sentinel.ts";
import { lastChangeOf, listFolder } from "../files.ts";
import { loadBudgets, saveBudgets } from "./budgets.ts";
import { keyOf, PROCESS } from "./records.ts";
import { listSessions } from "./sessions.ts";
import { readRecord, statePath, SUBFOLDERS, writing } from "./store.ts";

const DAY_MS = 24 * 3_600_000;
const KEEP_MS = 30 * DAY_MS;

function ageOf(relative: string, now: number): number {
  return now - (lastChangeOf(statePath(relative)) ?? 0);
}

/** The key of the session or account that a file serves. */
function ownerOf(folder: string, name: string): string {
  const key = name.replace(/\.(json|counted)$/, "");
  const process = folder === "processes" ? readRecord(PROCESS, key) : undefined;
  return typeof process === "object" ? keyOf(process.session) : key;
}

/** Once a day, removes what has been idle for 30 days and no live budget or sentinel needs. */
export function prune(now: number): void {
  if (ageOf("pruned", now) < DAY_MS) return;
  writing(() => Deno.writeTextFileSync(statePath("pruned"), `${now}\n`, { mode: 0o600 }));
  const { stored, problem } = loadBudgets();
  if (problem) return;

  const started = stored.filter(({ id, endsAt = now }) =>
    id !== CONFIGURED && now - endsAt < KEEP_MS
  );
  const accounts = new Set(started.flatMap(({ members }) => Object.keys(members)));
  const sessions = listSessions();
  for (const { id, account, sentinels } of sessions) {
    const inUse = liveSentinels(sentinels, now).length > 0 ||
      ageOf(`sessions/${keyOf(id)}.json`, now) < KEEP_MS;
    if (inUse) accounts.add(account);
  }
  const needed = new Set(accounts);
  for (const { id, account } of sessions) if (accounts.has(account)) needed.add(keyOf(id));

  for (const folder of SUBFOLDERS) {
    for (const { name } of listFolder(statePath(folder))) {
      if (ageOf(`${folder}/${name}`, now) >= KEEP_MS && !needed.has(ownerOf(folder, name))) {
        Deno.removeSync(statePath(`${folder}/${name}`));
      }
    }
  }
  const kept = stored.filter((budget) =>
    budget.id === CONFIGURED
      ? Object.keys(budget.members).some((account) => accounts.has(account))
      : started.includes(budget)
  );
  if (kept.length < stored.length) saveBudgets(kept);
}
