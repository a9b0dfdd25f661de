import { type Budget, countingBudgets } from "../../lib/budget/budget.ts";
import type { BudgetContext } from "../../lib/budget/case.ts";
import { standingsOf } from "../../lib/budget/decide_budget.ts";
import { type Ledger, recordSpend, type Spend, withAgent } from "../../lib/budget/ledger.ts";
import { type Standing, tightest } from "../../lib/budget/standing.ts";
import { decide, decideResults, endsForGood } from "../../lib/decide.ts";
import type { Action, Event } from "../../lib/event.ts";
import type { Gate } from "../../lib/features.ts";
import { decideReminder } from "../../lib/sentinels/decide_reminder.ts";
import { triggersAny } from "../../lib/sentinels/rules.ts";
import {
  ACCOUNT,
  type Account,
  BUDGETS,
  decodeRecord,
  type Kind,
  peerShares,
  placeOf,
  SESSION,
  type StoredBudget,
} from "../state/records.ts";
import { AccountFile } from "./account_file.ts";
import { type Briefing, readBriefing } from "./briefing.ts";
import type { Port } from "./port.ts";

/** Events that come once a turn. The executable takes them, and rereads the configuration. */
const RARE: Event["kind"][] = ["prompt", "command", "stop"];
const PEER_READS = 10;

/**
 * Guards one session from inside its host. It keeps the session's account, the only file that it
 * writes, and asks the executable for whatever changes shared state. Any method may throw; the
 * guard is then of no further use.
 */
export class Guard {
  #briefing?: Briefing;
  #file?: AccountFile;
  #stored: StoredBudget[] = [];
  /** Other sessions' ledgers, as last read whole. */
  #peers = new Map<string, Ledger>();
  #turn: Promise<Action[]> = Promise.resolve([]);

  constructor(private can: Gate, private gatesRequests: boolean) {}

  /** The session that it guards, once it has been briefed. */
  get session(): string | undefined {
    return this.#account && this.#briefing?.session.id;
  }

  get attended(): boolean {
    return this.#briefing?.attended ?? true;
  }

  /** Decides on events, one call at a time. With none, it only catches up with the session. */
  handle(port: Port, session: string, events: Event[]): Promise<Action[]> {
    return this.#turn = this.#turn.then(async () => {
      if (this.#file?.fault) throw this.#file.fault.error;
      const mustAsk = session !== this.session || await this.#needsExecutable(port, events);
      const isSilenced = this.#account &&
        events.some((one) => endsForGood(one, this.#account!.ledger));
      const asked = mustAsk ? await this.#ask(port, events.length > 0 && !isSilenced) : [];
      if (events.length > 0 && events.every(({ kind }) => kind === "tool")) return asked;
      // The step before a request has only just read the budgets, and saved what it may spend.
      const isRequest = events[0]?.kind === "request";
      if (!isRequest) await this.#readBudgets(port, events);

      const file = this.#file!;
      const { ledger: before } = file.account;
      const context = { ...this.#context(), config: this.#briefing!.config };
      const { actions, ledger = before } = decide(events, { ledger: before }, context);
      file.undecided = [];
      file.account.ledger = ledger;
      if (!isRequest) file.save(port);
      return [...actions, ...asked];
    });
  }

  /** Counts a request that has been answered. */
  record(port: Port, spend: Omit<Spend, "at">): void {
    const { budgets, settings, now } = this.#context();
    const spends = [{ ...spend, at: now, metered: true }];
    this.#file!.save(port, recordSpend(this.#account!.ledger, spends, budgets, settings.weights));
  }

  /** Says what a stopped worker was to do, so that the lead can be told. */
  nameTask(port: Port, agent: string, task: string): void {
    this.#file!.save(port, withAgent(this.#account!.ledger, agent, { task }));
  }

  /** How the deciding budget stands, if there is one. */
  standing(): Standing | undefined {
    return tightest(standingsOf(this.#account!.ledger, this.#context()));
  }

  /** Waits until all that was counted is on disk. */
  async flush(): Promise<void> {
    await this.#file?.flush();
  }

  async #needsExecutable(port: Port, events: Event[]): Promise<boolean> {
    const { config, session } = this.#briefing!;
    if (events.some(({ kind }) => RARE.includes(kind))) return true;
    // Only the executable can save an original for its owner alone.
    if (decideResults(events, config, this.can).length > 0) return true;
    const mayRearm = session.sentinels.waitingFor === "work" && events[0]?.kind === "step";
    if (!mayRearm && !events.some((event) => triggersAny(config.sentinels, event))) return false;
    const sentinels = (await this.#read(port, SESSION, session.id))?.sentinels;
    if (sentinels === undefined) return true;
    const context = { now: Date.now(), rules: config.sentinels, can: this.can };
    let after = sentinels;
    for (const event of events) after = decideReminder(event, after, context).sentinels;
    return JSON.stringify(after) !== JSON.stringify(sentinels);
  }

  async #ask(port: Port, withEvent: boolean): Promise<Action[]> {
    const held = await this.#file?.isOverwritten(port) ? "" : this.#account?.id ?? "";
    const briefing = this.#briefing = readBriefing(await port.ask(held, withEvent));
    if (briefing.session.account !== held) {
      const path = this.#pathOf(ACCOUNT, briefing.session.account);
      this.#file = new AccountFile(path, await port.read(path));
    }
    return briefing.actions;
  }

  get #account(): Account | undefined {
    return this.#file?.account;
  }

  #pathOf<T>(kind: Kind<T>, id: string): string {
    return `${this.#briefing!.stateFolder}/${kind.path(id)}`;
  }

  async #read<T>(port: Port, kind: Kind<T>, id = ""): Promise<T | undefined> {
    return decodeRecord(kind, await port.read(this.#pathOf(kind, id)));
  }

  async #readBudgets(port: Port, events: Event[]): Promise<void> {
    this.#stored = (await this.#read(port, BUDGETS))?.budgets ?? this.#stored;
    const own = this.#account!.id;
    const started = this.#startedAmong(this.#counting());
    if (started.some(({ members }) => members[own] !== null)) await this.#ask(port, false);
    const running = started.flatMap(({ members }) =>
      Object.keys(members).filter((id) => id !== own && members[id] === null)
    );
    if (running.length === 0) return;

    // Each session shows what it wants before it looks, so no two can take the same tokens.
    this.#file!.undecided = events;
    this.#file!.save(port);
    await this.flush();
    await Promise.all([...new Set(running)].map((id) => this.#readPeer(port, id)));
  }

  /** A read can catch a file half-written. If each does, the last whole one stands. */
  async #readPeer(port: Port, id: string): Promise<void> {
    for (let tries = 0; tries < PEER_READS; tries++) {
      const account = await this.#read(port, ACCOUNT, id);
      if (account) return void this.#peers.set(id, account.ledger);
    }
  }

  #counting(): Budget[] {
    const { session, config } = this.#briefing!;
    return countingBudgets(this.#stored, placeOf(session), config.budget, Date.now());
  }

  #startedAmong(budgets: Budget[]): StoredBudget[] {
    return this.#stored.filter((budget) => budgets.includes(budget));
  }

  #context(): BudgetContext {
    const { config, attended, feedback } = this.#briefing!;
    const [now, budgets] = [Date.now(), this.#counting()];
    const peers = peerShares(
      this.#startedAmong(budgets),
      this.#account!.id,
      now,
      (id) => this.#peers.get(id),
    );
    const { can, gatesRequests } = this;
    return { now, budgets, peers, settings: config.budget, can, attended, feedback, gatesRequests };
  }
}
