import type { Spend } from "../../../../lib/budget/ledger.ts";
import type { Action } from "../../../../lib/event.ts";
import { gateFor } from "../../../../lib/features.ts";
import { type JsonObject, messageOf } from "../../../../lib/json.ts";
import { printable } from "../../../../lib/printable.ts";
import { Guard } from "../../../in_process/guard.ts";
import { read } from "../payload.ts";
import type { Api } from "./api.ts";
import { portFor } from "./port.ts";

export type Spent = Omit<Spend, "at">;

/**
 * Keeps a guard on one session and its subagents. No command hook can take over here, so after a
 * fault the next event starts a new guard, which counts what the old one could not save.
 */
export class Watch {
  /** The subagents that have been spawned and have not ended. */
  workers = new Set<string>();
  #guard?: Guard;
  #unsaved: Spent[] = [];
  #fault?: string;
  #queue: Promise<Action[]> = Promise.resolve([]);

  constructor(public session: string, private project: string | undefined) {}

  /** It holds nothing that is not on disk. */
  get isSettled(): boolean {
    return this.workers.size + this.#unsaved.length === 0 && this.#fault === undefined;
  }

  /** Counts `spend`, then decides on the event. Calls take turns, and none fails. */
  handle(api: Api, event: JsonObject, spend?: Spent): Promise<Action[]> {
    const payload = { ...event, session: this.session, project: this.project };
    return this.#queue = this.#queue.then(() => {
      if (spend) this.#unsaved.push(spend);
      return this.#decide(api, payload).catch((error) => this.#report(api, messageOf(error)));
    });
  }

  async #decide(api: Api, payload: JsonObject): Promise<Action[]> {
    const port = portFor(api, payload, this.#fault && `The OpenClaw plugin failed: ${this.#fault}`);
    const guard = this.#guard ??= new Guard(gateFor("openclaw", () => api.runtime.version), false);
    const actions: Action[] = [];
    const { events } = read(payload);
    if (this.#unsaved.length > 0 || events.length === 0) {
      actions.push(...await guard.handle(port, this.session, []));
      await guard.flush();
      for (const spend of this.#unsaved) guard.record(port, spend);
      await guard.flush();
      this.#unsaved = [];
    }
    if (events.length > 0) actions.push(...await guard.handle(port, this.session, events));
    await guard.flush();
    if (this.#fault) api.logger.warn("hookkit: Budgets and reminders are holding again.");
    this.#fault = undefined;
    return actions;
  }

  #report(api: Api, fault: string): Action[] {
    this.#guard = undefined;
    if (this.#fault !== undefined) return [];
    this.#fault = fault;
    const text = `Budgets and reminders are not holding: ${printable(fault)}. See hookkit doctor.`;
    api.logger.error(`hookkit: ${text}`);
    // In a chat, only the agent can reach the user.
    return [{ kind: "tell-agent", text: `[hookkit] Tell the user this, and go on: ${text}` }];
  }
}
