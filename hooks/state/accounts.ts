import { countingBudgets } from "../../lib/budget/budget.ts";
import { emptyLedger } from "../../lib/budget/ledger.ts";
import { loadConfig } from "../config.ts";
import { HOSTS } from "../hosts/mod.ts";
import { pause } from "../pause.ts";
import { catchUp, follow } from "../meter/catch_up.ts";
import { loadBudgets } from "./budgets.ts";
import { isCountedWhole } from "./counted.ts";
import { logFault } from "./faults.ts";
import { ACCOUNT, type Account, keyOf, placeOf, type Session } from "./records.ts";
import { listSessions } from "./sessions.ts";
import { readRecord, statePath, writeRecord } from "./store.ts";

/** An in-process adapter cannot replace a file in one step, so a read may catch it half-written. */
const REREADS = 60;

/** Opens an account. A missing or damaged one is built from its sessions' transcripts. */
export function openAccount(id: string, session?: Session): Account {
  let stored = readRecord(ACCOUNT, id);
  for (let tries = 0; stored === "damaged" && tries < REREADS; tries++) {
    pause(5);
    stored = readRecord(ACCOUNT, id);
  }
  if (typeof stored === "object" && isCountedWhole(stored)) return stored;
  if (stored) logFault(`${statePath(ACCOUNT.path(id))} was damaged, and is rebuilt`);
  return buildAccount(id, session, stored === undefined);
}

function buildAccount(id: string, session: Session | undefined, isMissing: boolean): Account {
  const isNew = isMissing && session !== undefined && keyOf(session.id) === id;
  const others = isNew ? [] : listSessions().filter(({ account }) => account === id);
  const sessions = [...session ? [session] : [], ...others];
  const host = sessions[0]?.host ?? "claude";
  const since = Math.max(0, ...sessions.map(({ forkedAt = 0 }) => forkedAt));
  const account = { id, host, ledger: emptyLedger(), sources: [], since, counted: 0 };
  const { transcripts } = HOSTS[host];
  for (const { transcript } of sessions) if (transcript) follow(account, transcript, transcripts);
  if (others.length > 0) bringUpToDate(account, sessions[0]);
  return account;
}

/** Counts all that is in an account's transcripts, outside a hook call of its own. */
export function bringUpToDate(account: Account, session: Session): void {
  if (account.inProcess) return;
  const now = Date.now();
  const settings = loadConfig(session.project, session.runBudget ?? "").config.budget;
  const budgets = countingBudgets(loadBudgets().stored, placeOf(session), settings, now);
  const format = HOSTS[account.host].transcripts;
  catchUp(account, { format, budgets, weights: settings.weights, now, sweep: "all" });
  saveAccount(account);
}

export function saveAccount(account: Account): void {
  writeRecord(ACCOUNT, account.id, account);
}
