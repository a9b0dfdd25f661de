import { isActive } from "../../lib/budget/agents.ts";
import { MAIN, SOME_SUBAGENT } from "../../lib/core/event.ts";
import type { PlanReading } from "../../lib/spend/plan.ts";
import type { HostTotal } from "../../lib/spend/spend.ts";
import { lastChangeOf, unlessMissing } from "../files.ts";
import type { Fact } from "../store/journal.ts";
import type { Cursor, Run, Session } from "../store/records.ts";
import type { TranscriptFormat } from "./format.ts";
import { type Counted, scanRequests } from "./requests.ts";
import { endsLineAt } from "./scan.ts";
import { linesWith } from "./sieve.ts";

/** A host may write an ended subagent's last rows late. */
const LATE_ROWS_MS = 30_000;
/** A file's time of change can be this much behind the clock. */
const COARSE_MS = 2000;

export interface CatchUp {
  format: TranscriptFormat;
  counted: Counted;
  now: number;
  /** Look for every subagent's file that has changed, and not only for those of `expected`. */
  sweep: boolean;
  /** Subagents that have just shown life, though the ledger does not say so yet. */
  expected: string[];
}

/** What a session's transcripts have gained. */
export interface Gains {
  facts: Fact[];
  hostTotal?: HostTotal;
  plan?: PlanReading[];
  problems: string[];
}

export function follow(session: Session, agent: string, path: string): void {
  if (!session.cursors.some((cursor) => cursor.path === path)) {
    session.cursors.push({ path, agent, offset: 0 });
  }
}

/** Reads on from where the last call stopped. */
export function catchUp(run: Run, session: Session, options: CatchUp): Gains {
  const { format, counted, now } = options;
  const recent = run.ledger.agents.filter((agent) =>
    agent.status !== "starting" && (isActive(agent, now) || now - agent.activeAt < LATE_ROWS_MS)
  );
  const expected = new Set([MAIN, ...options.expected, ...recent.map(({ id }) => id)]);
  findFiles(run, session, options);

  const gains: Gains = { facts: [], problems: [] };
  const reader = { format, sieve: linesWith(format.markers) };
  const metered = meteredTimes(run, session);

  function readOn(cursor: Cursor): void {
    const { path } = cursor;
    if (Deno.statSync(path).size === cursor.offset) return;
    const goesOn = cursor.offset > 0 && endsLineAt(path, cursor.offset);
    const { offset, notes = {} } = goesOn ? cursor : { offset: 0 };
    const scan = scanRequests(path, { offset, notes }, reader, counted, (request, isNew) => {
      const { id: _, at = now, agent = cursor.agent, kind = isNew ? "turn" : "more", ...charge } =
        request;
      if (at < (session.forkedAt ?? 0) || metered.some(([from, to]) => from <= at && at <= to)) {
        return;
      }
      gains.facts.push({ ...charge, agent, at, kind, session: session.countsAs ?? session.id });
    });
    const { hostTotal, plan, ...kept } = notes;
    Object.assign(cursor, { offset: scan.offset, notes: kept });
    gains.hostTotal = hostTotal ?? gains.hostTotal;
    gains.plan = plan ?? gains.plan;
    if (scan.damaged > 0) {
      gains.problems.push(`${path}: skipped ${scan.damaged} rows that are not JSON`);
    }
  }

  for (const cursor of session.cursors) unlessMissing(() => readOn(cursor));
  // If such a file grows after all, a sweep reads it again, and its known requests add nothing.
  session.cursors = session.cursors.filter(({ agent }) => expected.has(agent));
  return gains;
}

function meteredTimes({ clients }: Run, { id, metered }: Session): Session["metered"] {
  const open = Object.values(clients).filter((one) => one.metering && one.sessions.includes(id));
  return [...metered, ...open.map(({ metering }): [number, number] => [metering![0], Infinity])];
}

function findFiles(run: Run, session: Session, { format, now, sweep, expected }: CatchUp): void {
  const { transcript, sweptAt } = session;
  if (transcript === undefined) return;
  follow(session, MAIN, transcript);
  const followed = new Set(
    run.sessions.flatMap(({ cursors }) => cursors.map(({ agent }) => agent)),
  );
  const running = run.ledger.agents.filter((agent) =>
    agent.status === "running" && isActive(agent, now)
  );
  const missing = [...expected, ...running.map(({ id }) => id)].filter((id) => !followed.has(id));
  const sweeps = sweep || sweptAt === 0 || expected.includes(SOME_SUBAGENT) ||
    (format.hasSilentAgents === true && expected.includes(MAIN));
  if (!sweeps && missing.length === 0) return;

  const isWanted = (path: string): boolean =>
    missing.some((id) => path.includes(id, path.lastIndexOf("/"))) ||
    (sweeps && (lastChangeOf(path) ?? 0) >= sweptAt - COARSE_MS);
  const found = format.subagentFiles(transcript, isWanted);
  for (const { agent, path } of found) follow(session, agent, path);
  if (sweeps && (found.length > 0 || sweptAt === 0)) session.sweptAt = now;
}
