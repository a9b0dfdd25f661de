import { isActive, isLagging } from "../../lib/budget/activity.ts";
import type { Budget } from "../../lib/budget/budget.ts";
import { type Agent, agentsById, recordSpend, type Spend } from "../../lib/budget/ledger.ts";
import type { Usage } from "../../lib/budget/usage.ts";
import { MAIN } from "../../lib/event.ts";
import { lastChangeOf, listFolder, unlessMissing } from "../files.ts";
import type { TranscriptFormat, WorkerFile } from "../hosts/host.ts";
import { openCounted } from "../state/counted.ts";
import { logFault } from "../state/faults.ts";
import type { Account, Cursor, Source } from "../state/records.ts";
import { scanRequests } from "./requests.ts";
import { endsLineAt } from "./scan.ts";
import { linesWith } from "./sieve.ts";

/** A host may write a stopped worker's last row late, and a file system's clock is coarse. */
const SETTLES_MS = 1000;
/** The same for a worker that we never heard start or stop. */
const STRANGER_SETTLES_MS = 60_000;
/** With no more files than this in a folder, looking at them all costs next to nothing. */
const FEW_FILES = 100;

export interface CatchUp {
  format: TranscriptFormat;
  budgets: Budget[];
  weights: Usage;
  now: number;
  /** Look at finished workers' files too: all, or those not yet seen to have stayed as they were. */
  sweep?: "all" | "unconfirmed";
  /** Agents that have just shown life, though the ledger does not say so yet. */
  heard?: string[];
}

/** Has an account follow a lead's transcript and those of its workers. */
export function follow(account: Account, transcript: string, format: TranscriptFormat): void {
  if (cursorOf(account, transcript, MAIN).offset === 0) {
    for (const worker of format.searchWorkers?.(transcript) ?? []) followWorker(account, worker);
  }
  const folder = format.workersFolder?.(transcript);
  if (folder !== undefined) sourceOf(account, folder).listed ??= 0;
}

/** Has an account read a worker's transcript next time, even if the worker had finished. */
export function followWorker(account: Account, { agent, path }: WorkerFile): void {
  cursorOf(account, path, agent).settled = undefined;
}

/** Counts what the transcripts have gained since the last call. */
export function catchUp(account: Account, options: CatchUp): void {
  const { format, budgets, weights, now, sweep, heard = [] } = options;
  const counted = openCounted(account);
  const reader = { format, sieve: linesWith(format.markers) };
  const agents = agentsById(account.ledger);
  const spends: Spend[] = [];

  function readOn(path: string, cursor: Cursor, agent: Agent | undefined): void {
    const { size, mtime } = Deno.statSync(path);
    const hasGrown = size !== cursor.offset;
    if (hasGrown) {
      const goesOn = cursor.offset > 0 && endsLineAt(path, cursor.offset);
      const { offset, notes = {} } = goesOn ? cursor : { offset: 0, notes: {} };
      const scan = scanRequests(path, { offset, notes }, reader, counted, (request, isNew) => {
        const { at = now, usage, model, estimated } = request;
        const kind = estimated ? "estimate" : isNew ? "turn" : "more";
        if (at >= account.since) spends.push({ agent: cursor.agent, at, usage, model, kind });
      });
      cursor.offset = scan.offset;
      cursor.notes = Object.keys(notes).length > 0 ? notes : undefined;
      if (scan.damaged > 0) logFault(`${path}: skipped ${scan.damaged} rows that are not JSON`);
    }
    const quietFor = now - (mtime?.getTime() ?? now);
    const settles = agent?.type === undefined ? STRANGER_SETTLES_MS : SETTLES_MS;
    const isSettled = cursor.agent !== MAIN && !(agent && isActive(agent, now)) &&
      quietFor > settles;
    const isConfirmed = cursor.settled && !hasGrown && !(agent && isLagging(agent, now));
    cursor.settled = isSettled && (isConfirmed ? "confirmed" : true);
  }

  // Listing a folder can add its subfolders, which this loop then reaches.
  for (const source of account.sources) {
    const changedAt = source.listed === undefined ? undefined : lastChangeOf(source.folder);
    if (changedAt !== undefined && changedAt !== source.listed) {
      list(account, source, format);
      source.listed = now - changedAt > SETTLES_MS ? changedAt : 0;
    }
    const sweepsAll = sweep === "all" || (sweep && source.files.length <= FEW_FILES);
    for (const cursor of source.files) {
      const agent = agents.get(cursor.agent);
      const isSwept = sweepsAll || (sweep && cursor.settled !== "confirmed");
      const isAlive = agent?.activeAt !== undefined || heard.includes(cursor.agent);
      if (cursor.settled && !isSwept && !isAlive) continue;
      unlessMissing(() => readOn(`${source.folder}/${cursor.name}`, cursor, agent));
    }
  }
  account.counted = counted.save();
  if (spends.length > 0) account.ledger = recordSpend(account.ledger, spends, budgets, weights);
}

function cursorOf(account: Account, path: string, agent: string): Cursor {
  const [, folder = ".", name] = /^(?:(.*)[\\/])?(.*)$/s.exec(path)!;
  const { files } = sourceOf(account, folder);
  const known = files.find((file) => file.name === name);
  return known ?? files[files.push({ name, agent, offset: 0 }) - 1];
}

function sourceOf(account: Account, folder: string): Source {
  const known = account.sources.find((source) => source.folder === folder);
  return known ?? account.sources[account.sources.push({ folder, files: [] }) - 1];
}

function list(account: Account, source: Source, format: TranscriptFormat): void {
  const known = new Set(source.files.map(({ name }) => name));
  for (const { name, isDirectory } of listFolder(source.folder)) {
    if (isDirectory) sourceOf(account, `${source.folder}/${name}`).listed ??= 0;
    const agent = isDirectory || known.has(name) ? undefined : format.workerOf?.(name);
    if (agent !== undefined) source.files.push({ name, agent, offset: 0 });
  }
}
