import type { Answer } from "./protocol.ts";
import type { Pipes } from "./relay.ts";

/** How often the first held event asks again, since another process may have made room. */
const POLL_MS = 1000;

/** What a host lends to one waiting hook. */
export interface Waits<Child> extends Pipes<Child> {
  /** Aborts when the user interrupts. */
  signal: AbortSignal;
  sleep(ms: number): Promise<void>;
  /** Rejects when the question is dismissed. */
  ask(question: NonNullable<Answer["ask"]>): Promise<string>;
}

interface Waiter {
  key: string;
  isDue: boolean;
  wake(): void;
}

/** Keeps held events waiting, for as long as it takes, and shows one question for them all. */
export class Holds<Child = unknown> {
  #waiters: Waiter[] = [];
  #asker?: Waiter;
  /** A child that is sent nothing, and so never answers. */
  #silent?: Promise<Child | undefined>;
  /** The keys that an answer has held, and whose hooks have not begun to wait yet. */
  #expected = new Set<string>();

  /** Wakes the events that an answer calls up, and gives the keys of spawns that nobody has. */
  wake({ hold, wake = [] }: Answer): string[] {
    if (hold) this.#expected.add(hold);
    for (const waiter of this.#waiters.filter(({ key }) => key !== hold && wake.includes(key))) {
      waiter.isDue = true;
      waiter.wake();
    }
    return wake.slice(1).filter((key) => !this.#expected.has(key));
  }

  /** Sends an event until it is no longer held. `answer` passes on what the user chose. */
  async waitOut(
    waits: Waits<Child>,
    send: () => Promise<Answer>,
    answer: (choice?: string) => Promise<Answer>,
  ): Promise<Answer> {
    let latest = await send();
    if (latest.hold === undefined) return latest;
    const waiter: Waiter = { key: latest.hold, isDue: false, wake() {} };
    const keys = new Set<string>();
    this.#waiters.push(waiter);
    const stopsClock = this.#stopClock(waits, waiter);
    let chosen: Promise<unknown> = new Promise(() => {});
    try {
      while (latest.hold !== undefined) {
        keys.add(waiter.key = latest.hold);
        if (latest.ask && this.#asker === undefined) {
          this.#asker = waiter;
          const isWaiting = (): boolean => this.#waiters.includes(waiter) && !waits.signal.aborted;
          chosen = waits.ask(latest.ask).catch(() => undefined)
            .then((choice) => isWaiting() ? answer(choice) : undefined)
            .then(() => this.#asker === waiter && (this.#asker = undefined));
        }
        do {
          const woken = new Promise<void>((resolve) => waiter.wake = resolve);
          if (!waiter.isDue) {
            await Promise.race([
              woken,
              waits.sleep(POLL_MS),
              stopsClock,
              chosen.then(() => woken),
            ]);
          }
          waits.signal.throwIfAborted();
        } while (!waiter.isDue && this.#waiters[0] !== waiter);
        waiter.isDue = false;
        latest = await send();
      }
      return latest;
    } finally {
      for (const key of keys) this.#expected.delete(key);
      if (this.#asker === waiter) this.#asker = undefined;
      this.#waiters = this.#waiters.filter((other) => other !== waiter);
    }
  }

  /** A host skips a hook that takes ten seconds, unless a call of that very hook is under way. */
  async #stopClock(waits: Waits<Child>, waiter: Waiter): Promise<void> {
    const child = await (this.#silent ??= waits.open());
    while (this.#waiters.includes(waiter)) {
      if (child === undefined) await waits.run!("", "--pause");
      else if (await waits.read(child) === undefined) {
        this.#silent = undefined;
        return this.#stopClock(waits, waiter);
      }
    }
  }
}
