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

/** A question on the screen. */
interface Dialog {
  text: string;
  asker: Waiter;
  closed: Promise<void>;
  close(): void;
}

/** Keeps held events waiting, for as long as it takes, and shows one question for them all. */
export class Holds<Child = unknown> {
  #waiters: Waiter[] = [];
  #dialog?: Dialog;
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

  /** If this is our open question: settles once nobody waits for its answer any more. */
  whenMoot(text: unknown): Promise<void> | undefined {
    return this.#dialog && this.#dialog.text === text ? this.#dialog.closed : undefined;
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
        if (latest.ask === undefined) this.#closeDialogOf(waiter);
        else if (this.#dialog === undefined) chosen = this.#ask(waits, waiter, latest.ask, answer);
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
      this.#closeDialogOf(waiter);
      this.#waiters = this.#waiters.filter((other) => other !== waiter);
    }
  }

  async #ask(
    waits: Waits<Child>,
    asker: Waiter,
    question: NonNullable<Answer["ask"]>,
    answer: (choice?: string) => Promise<Answer>,
  ): Promise<void> {
    let close = (): void => {};
    const closed = new Promise<void>((resolve) => close = resolve);
    const dialog = this.#dialog = { text: question.text, asker, closed, close };
    const choice = await waits.ask(question).catch(() => undefined);
    // A dialog that we closed ourselves was not dismissed by the user.
    if (this.#dialog === dialog && !waits.signal.aborted) await answer(choice);
    if (this.#dialog === dialog) this.#closeDialogOf(asker);
  }

  #closeDialogOf(waiter: Waiter): void {
    if (this.#dialog?.asker !== waiter) return;
    this.#dialog.close();
    this.#dialog = undefined;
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
