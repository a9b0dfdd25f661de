// From state format 1, which kept sessions, and accounts with a sum for each agent and budget.

import { type Budget, isShared, SESSION } from "../../lib/budget/budget.ts";
import { type Agent, changeCounters, newAgent } from "../../lib/budget/ledger.ts";
import { MAIN } from "../../lib/core/event.ts";
import { addUsage, KINDS, NO_USAGE, type Usage } from "../../lib/spend/usage.ts";
import type { Sentinels } from "../../lib/sentinels/sentinel.ts";
import { openCounted } from "./counted.ts";
import { appendJournal, type Fact } from "./journal.ts";
import { logFault } from "./log.ts";
import {
  BUDGETS,
  type Cursor,
  FORMAT,
  keyOf,
  LINK,
  parseRecord,
  RECENT,
  type Recent,
  RUN,
  type Run,
  type Session,
  TOTALS,
  type Totals,
  writeRecord,
} from "./records.ts";
import { newRun, recount, sessionIn } from "./runs.ts";
import { readText, type Store, withLock } from "./store.ts";

/** Where the old files stay until they are pruned. */
export const OLD_STATE = "format-1";

type OldSession =
  & Pick<Session, "id" | "host" | "project" | "transcript" | "forkedAt" | "runBudget">
  & {
    account: string;
    folders: string[];
    sentinels: Sentinels;
    seen?: Pick<Recent, "at" | "version" | "inProcess">;
  };

type OldAgent = Pick<Agent, "id" | "type" | "model" | "task" | "requests" | "told"> & {
  spent: Record<string, Usage>;
  first: number;
  last: number;
  activeAt?: number;
  stopped?: string;
  meteredUntil?: number;
};

interface OldAccount {
  ledger: {
    agents: OldAgent[];
    tallies: Record<string, { started: number; estimated: number; woundDownAt?: number }>;
  };
  sources: { folder: string; files: (Omit<Cursor, "path"> & { name: string })[] }[];
  since: number;
  counted: number;
  inProcess?: boolean;
}

/**
 * Converts what is there. `budgets.json` is written last and marks the work as done, so after a
 * kill it is all done again, from old files that are still whole.
 */
export async function migrate(store: Store, now: number): Promise<void> {
  if (store.stat("sessions") === undefined) return;
  // Format 1 has this lock too.
  await withLock(store, "lock", () => {
    if (store.stat("sessions") === undefined) return;
    const text = readText(store, "budgets.json");
    const { format = 1, budgets = [] } = parseRecord(text ?? "");
    if (Number(format) > FORMAT) return;
    const isDone = format === FORMAT || store.stat(OLD_STATE) !== undefined;
    if (!isDone) convert(store, budgets as Budget[], now);
    // A damaged list stays as it is, so that the user is told.
    if (!isDone && (text === undefined || "format" in parseRecord(text))) {
      writeRecord(store, BUDGETS, "", { budgets: (budgets as Budget[]).map(convertBudget) });
    }
    for (const name of ["accounts", "processes", "sessions"]) {
      if (store.stat(`${OLD_STATE}/${name}`)) store.remove(name);
      else store.rename(name, `${OLD_STATE}/${name}`);
    }
  });
}

function convertBudget({ members: _, ...budget }: Budget & { members?: unknown }): Budget {
  return { ...budget, id: newId(budget.id) };
}

function newId(budget: string): string {
  return budget === "configured" ? SESSION : budget;
}

function readOld<T>(store: Store, name: string, needs: string, now: number): T | undefined {
  const text = readText(store, name);
  const record = parseRecord(text ?? "");
  if (record.format === 1 && record[needs]) return record as T;
  if (text !== undefined) {
    logFault(store, now, `Cannot convert ${store.pathOf(name)}: it is damaged`);
  }
}

function convert(store: Store, oldBudgets: Budget[], now: number): void {
  const byAccount = new Map<string, OldSession[]>();
  for (const name of store.list("accounts").filter((name) => name.endsWith(".json"))) {
    byAccount.set(name.replace(/\.json$/, ""), []);
  }
  const recent: Recent[] = [];
  for (const name of store.list("sessions").filter((name) => name.endsWith(".json"))) {
    const old = readOld<OldSession>(store, `sessions/${name}`, "account", now);
    if (old === undefined) continue;
    byAccount.set(old.account, [...byAccount.get(old.account) ?? [], old]);
    if (old.account !== keyOf(old.id)) writeRecord(store, LINK, old.id, { run: old.account });
    if (old.seen) {
      recent.push({ session: old.id, host: old.host, project: old.project, ...old.seen });
    }
  }
  const budgets = oldBudgets.map(convertBudget);
  const totals: Totals = { budgets: {}, runs: {}, plans: {} };
  for (const [id, sessions] of byAccount) {
    const run = newRun(id);
    run.folders = [...new Set(sessions.flatMap(({ folders }) => folders))];
    for (const { id, host, project, transcript, forkedAt, runBudget, sentinels } of sessions) {
      const kept = { project, transcript, forkedAt, runBudget, states: { sentinels } };
      Object.assign(sessionIn(run, id, host), kept);
    }
    const account = readOld<OldAccount>(store, `accounts/${id}.json`, "ledger", now);
    if (account) convertAccount(store, run, account, budgets, now);
    writeRecord(store, RUN, id, run);
    // The transcripts of a run in mid-turn have more than was read.
    const at = account?.ledger.agents.find(({ activeAt }) => activeAt)?.activeAt;
    if (at) totals.runs[id] = { at, pids: [], journalBytes: run.journalBytes, claims: {} };
  }
  writeRecord(store, TOTALS, "", totals);
  writeRecord(store, RECENT, "", { recent: recent.sort((a, b) => b.at - a.at) });
}

function convertAccount(
  store: Store,
  run: Run,
  account: OldAccount,
  budgets: Budget[],
  now: number,
): void {
  const { agents, tallies } = account.ledger;
  const first = run.sessions[0] ?? sessionIn(run, run.id);
  // A plugin wrote the account after each request, and left the transcripts unread.
  const meteredUntil = account.inProcess
    ? store.stat(`accounts/${run.id}.json`)!.changedAt
    : agents.reduce((latest, { meteredUntil = 0 }) => Math.max(latest, meteredUntil), 0);
  for (const session of run.sessions) {
    Object.assign(session, {
      isPartial: true,
      metered: [[0, Math.max(meteredUntil, account.since)]],
    });
  }
  for (const { folder, files } of account.sources) {
    for (const { name, agent, offset, notes } of files) {
      const path = `${folder}/${name}`;
      const session = run.sessions.find(({ transcript }) => transcript === path) ?? first;
      session.cursors.push({ path, agent, offset, notes });
    }
  }

  const sum = { session: first.id, at: now, long: false, kind: "side" } as const;
  const facts = agents.flatMap(({ id: agent, model, spent }) =>
    Object.entries(spent).map(([budget, usage]): Fact => ({
      ...sum,
      agent,
      model,
      usage,
      only: newId(budget),
    }))
  );
  for (const [oldId, { started, estimated, woundDownAt: ceiling }] of Object.entries(tallies)) {
    const id = newId(oldId);
    const startedAt = budgets.find((budget) => budget.id === id)?.startedAt ?? 0;
    changeCounters(run.ledger, id, {
      started,
      woundDown: ceiling ? { ceiling, startedAt } : undefined,
    });
    if (estimated === 0) continue;
    // The sums hold the estimates already: this pair only marks them.
    const usage = { ...NO_USAGE, input: estimated };
    const mark = { ...sum, agent: MAIN, model: agents[0].model, only: id };
    facts.push({ ...mark, usage, kind: "estimate" }, {
      ...mark,
      usage: addUsage(NO_USAGE, usage, -1),
    });
  }
  const own = budgets.filter((one) => !isShared(one) && facts.some(({ only }) => only === one.id));
  recount(run, facts, [...own, { id: SESSION, startedAt: 0 }]);
  run.ledger.agents = agents.map(convertAgent);
  run.journalBytes = appendJournal(store, run.id, 0, { spends: facts, agents: [] });

  const counted = openCounted(store, run);
  const bytes = store.read(`accounts/${run.id}.counted`) ?? new Uint8Array();
  const width = 1 + KINDS.length;
  const entries = new Float64Array(
    bytes.buffer,
    0,
    Math.min(account.counted * width, bytes.length >> 3),
  );
  for (let at = 0; at + width <= entries.length; at += width) {
    const [key, input, output, cacheRead, cacheWrite] = entries.subarray(at, at + width);
    counted.set(key, { input, output, cacheRead, cacheWrite });
  }
  run.countedEntries = counted.save();
}

function convertAgent({ id, type, model, task, requests, told, ...old }: OldAgent): Agent {
  const ended = id === MAIN ? "idle" : old.stopped ? "stopped" : told ? "cut-short" : "finished";
  const [first, last] = [old.first, old.last].map((input) =>
    requests ? { ...NO_USAGE, input } : undefined
  );
  const agent = newAgent(id, old.activeAt ? "running" : ended, old.activeAt ?? 0);
  const spent = old.spent.configured ?? NO_USAGE;
  return { ...agent, type, model, task, requests, first, last, spent, told, toldAfter: requests };
}
