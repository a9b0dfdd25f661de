import { bindingBudgets, type Budget, countingBudgets } from "../../lib/budget/budget.ts";
import { agentOf } from "../../lib/budget/ledger.ts";
import { type Share, shareOf } from "../../lib/budget/standing.ts";
import type { Config } from "../../lib/config/config.ts";
import { LEAD } from "../../lib/event.ts";
import { unlessMissing } from "../files.ts";
import type { Call, Host } from "../hosts/host.ts";
import { pause } from "../pause.ts";
import { openAccount, saveAccount } from "../state/accounts.ts";
import { loadBudgets, saveBudgets } from "../state/budgets.ts";
import { type Account, peerShares, placeOf, type Session } from "../state/records.ts";
import { wasWarned } from "../state/warnings.ts";
import { catchUp, follow, followWorker } from "../transcripts/catch_up.ts";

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
  const { call, host, session, config, now, metering } = request;
  const { stored, problem } = loadBudgets();
  const budgets = countingBudgets(stored, placeOf(session), config.budget, now);
  const started = stored.filter((budget) => budgets.includes(budget));
  const meter: Meter = { budgets, peers: {}, problems: problem ? [problem] : [], close() {} };
  const has = (...kinds: string[]): boolean => call.events.some(({ kind }) => kinds.includes(kind));

  /** Enters the account in each started budget; with `final`, leaves its last share there. */
  function enrol(final?: Account): void {
    for (const { id, members } of started) {
      members[session.account] = final ? shareOf(final.ledger, id, now) : null;
    }
    if (started.length > 0 || (metering !== undefined && !problem)) saveBudgets(stored);
  }

  function count(account: Account): void {
    if (call.transcript) follow(account, call.transcript, host.transcripts);
    if (call.worker) followWorker(account, call.worker);
    const sweep = has("stop", "session-end") || metering !== undefined;
    const { weights } = config.budget;
    catchUp(account, { format: host.transcripts, budgets, weights, now, sweep });
  }

  if (metering !== undefined) {
    if (metering !== session.account) {
      const account = openAccount(session.account, session);
      count(account);
      saveAccount({ ...account, inProcess: true });
    }
    enrol();
    return meter;
  }
  if (bindingBudgets(budgets).length === 0) return meter;

  const account = openAccount(session.account, session);
  // These two come to the executable even while an in-process adapter keeps the account.
  if (account.inProcess && has("session-start", "session-end")) {
    enrol(has("session-end") ? account : undefined);
    return meter;
  }
  account.inProcess = undefined;
  if (has("stop", "step") && lacksTranscript(account, call)) meter.problems.push(UNCOUNTED);
  count(account);
  return {
    ...meter,
    peers: peerShares(started, account.id, now, (id) => openAccount(id).ledger),
    account,
    close() {
      saveAccount(account);
      enrol(has("session-end") ? account : undefined);
    },
  };
}

function lacksTranscript({ ledger }: Account, call: Call): boolean {
  const isMissing = (): boolean => !unlessMissing(() => Deno.statSync(call.transcript ?? ""));
  if (agentOf(ledger, LEAD).requests > 0 || wasWarned(call.session, UNCOUNTED)) return false;
  for (let waited = 0; isMissing() && waited < FIRST_ROW_WAIT_MS; waited += 20) {
    pause(20);
  }
  return isMissing();
}
