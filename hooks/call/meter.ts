import { bindingBudgets, type Budget, countingBudgets } from "../../lib/budget/budget.ts";
import { agentOf } from "../../lib/budget/ledger.ts";
import { type Share, shareOf } from "../../lib/budget/standing.ts";
import type { Config } from "../../lib/config/config.ts";
import { type Event, MAIN } from "../../lib/event.ts";
import { unlessMissing } from "../files.ts";
import type { Call, Host } from "../hosts/host.ts";
import { pause } from "../pause.ts";
import { openAccount, saveAccount } from "../state/accounts.ts";
import { loadBudgets, saveBudgets } from "../state/budgets.ts";
import { type Account, peerShares, placeOf, type Session } from "../state/records.ts";
import { wasWarned } from "../state/warnings.ts";
import { type CatchUp, catchUp, follow, followWorker } from "../meter/catch_up.ts";

const UNCOUNTED = "This session writes no transcript, so its token budget cannot be counted and " +
  "does not hold. Run it with session persistence on.";
/** A new session's first rows can reach the disk after its first hooks. */
const FIRST_ROW_WAIT_MS = 300;

/** A session's budgets, counted up to now. `account` is there only if the executable decides. */
export interface Meter {
  budgets: Budget[];
  peers: Record<string, Share[]>;
  account?: Account;
  problems: string[];
  close(): void;
}

export interface MeterRequest {
  call: Call;
  host: Host;
  session: Session;
  config: Config;
  now: number;
  /** Set when an in-process adapter calls: the account that it meters already, or "". */
  metering?: string;
}

export function openMeter(request: MeterRequest): Meter {
  const { call, session, config, now, metering } = request;
  const { stored, problem } = loadBudgets();
  const budgets = countingBudgets(stored, placeOf(session), config.budget, now);
  const started = stored.filter((budget) => budgets.includes(budget));
  const meter: Meter = { budgets, peers: {}, problems: problem ? [problem] : [], close() {} };

  /** Enters the account in each started budget. One whose session ends leaves its share there. */
  function enrol({ ledger }: Partial<Account> = {}): void {
    const final = has(call, "session-end") ? ledger : undefined;
    for (const { id, members } of started) {
      members[session.account] = final ? shareOf(final, id, now) : null;
    }
    // An in-process adapter reads the file at each step, so it must exist even when empty.
    if (started.length > 0 || (metering !== undefined && !problem)) saveBudgets(stored);
  }

  if (metering !== undefined) {
    if (metering !== session.account) handOver(request, budgets);
    enrol();
    return meter;
  }
  if (bindingBudgets(budgets).length === 0) return meter;

  const account = openAccount(session.account, session);
  // These two come to the executable even while an in-process adapter keeps the account.
  if (account.inProcess && has(call, "session-start", "session-end")) {
    enrol(account);
    return meter;
  }
  account.inProcess = undefined;
  const awaitsFirstRow = has(call, "stop", "step") && agentOf(account.ledger, MAIN).requests === 0;
  if (awaitsFirstRow && lacksTranscript(call)) meter.problems.push(UNCOUNTED);
  const sweep = has(call, "session-end") ? "all" : has(call, "stop") ? "unconfirmed" : undefined;
  count(account, request, budgets, sweep);
  return {
    ...meter,
    peers: peerShares(started, account.id, now, (id) => openAccount(id).ledger),
    account,
    close() {
      saveAccount(account);
      enrol(account);
    },
  };
}

function has({ events }: Call, ...kinds: Event["kind"][]): boolean {
  return events.some(({ kind }) => kinds.includes(kind));
}

function count(
  account: Account,
  request: MeterRequest,
  budgets: Budget[],
  sweep: CatchUp["sweep"],
): void {
  const { call, host: { transcripts: format }, config, now } = request;
  if (call.transcript) follow(account, call.transcript, format);
  if (call.worker) followWorker(account, call.worker);
  const heard = call.events.map(({ agent }) => agent);
  catchUp(account, { format, budgets, weights: config.budget.weights, now, sweep, heard });
}

/** Counts the session so far, and leaves its account to an in-process adapter. */
function handOver(request: MeterRequest, budgets: Budget[]): void {
  const account = openAccount(request.session.account, request.session);
  count(account, request, budgets, "all");
  saveAccount({ ...account, inProcess: true });
}

function lacksTranscript(call: Call): boolean {
  const isMissing = (): boolean => !unlessMissing(() => Deno.statSync(call.transcript ?? ""));
  if (wasWarned(call.session, UNCOUNTED)) return false;
  for (let waited = 0; isMissing() && waited < FIRST_ROW_WAIT_MS; waited += 20) {
    pause(20);
  }
  return isMissing();
}
