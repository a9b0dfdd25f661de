import { trackActivity } from "../../lib/budget/activity.ts";
import type { Ledger } from "../../lib/budget/ledger.ts";
import type { Event } from "../../lib/event.ts";
import { ACCOUNT, type Account, decodeRecord, encodeRecord } from "../state/records.ts";
import type { Port } from "./port.ts";

/** A session's account in memory, which is written out while the agent goes on. */
export class AccountFile {
  readonly account: Account;
  /** Events that wait for a decision, and are stored as if they were allowed. */
  undecided: Event[] = [];
  /** Set once a write has failed. */
  fault?: { error: unknown };
  #saved: Promise<void> = Promise.resolve();
  #isSaveQueued = false;

  /** `text` is the file as last read or written. */
  constructor(private path: string, private text: string) {
    const account = decodeRecord(ACCOUNT, text);
    if (account === undefined) throw new Error("the session's account is damaged");
    this.account = account;
  }

  /** Changes that come before the write begins share it. */
  save(port: Port, ledger: Ledger = this.account.ledger): void {
    this.account.ledger = ledger;
    if (this.#isSaveQueued) return;
    this.#isSaveQueued = true;
    this.#saved = this.#saved.then(() => {
      this.#isSaveQueued = false;
      let { ledger } = this.account;
      for (const event of this.undecided) ledger = trackActivity(ledger, event, Date.now());
      return port.write(this.path, this.text = encodeRecord({ ...this.account, ledger }));
    }).catch((error) => void (this.fault = { error }));
  }

  async flush(): Promise<void> {
    await this.#saved;
    if (this.fault) throw this.fault.error;
  }

  /** Between two turns, another process may have resumed a session that shares the account. */
  async isOverwritten(port: Port): Promise<boolean> {
    const saved = this.#saved;
    await this.flush();
    const stored = await port.read(this.path);
    return saved === this.#saved && stored !== this.text;
  }
}
