import type { Answer, Request } from "./protocol.ts";

/** A host takes at most 4 MiB at a time, and a character can have three bytes. */
const PIECE_CHARS = 1 << 20;

/** How a host lets a plugin talk to `hookkit serve`. */
export interface Pipes<Child> {
  /** Starts it. Gives `undefined` where the host cannot hold a child. */
  open(): Promise<Child | undefined>;
  send(child: Child, text: string): Promise<void>;
  /** The next piece of its output, or `undefined` once it has ended. */
  read(child: Child): Promise<string | undefined>;
  close(child: Child): Promise<void>;
  /** Runs it on some input, to its end. */
  run?(input: string, ...flags: string[]): Promise<string>;
}

/** Passes payloads to one `hookkit serve`, in order. It starts it at first use and after a failure. */
export class Relay<Child = unknown> {
  #child?: Child;
  #queue: Promise<unknown> = Promise.resolve();
  #name = Math.random().toString(36).slice(2);
  #sent = 0;

  send(pipes: Pipes<Child>, payload: Request["payload"], fault?: string): Promise<Answer> {
    const request: Request = { id: `${this.#name}-${++this.#sent}`, payload, fault };
    const line = `${JSON.stringify(request)}\n`;
    // The engine knows a message that it has already handled by its id.
    const exchange = (): Promise<Answer> => this.#exchange(pipes, line);
    // A program that is run to its end also tells why it failed.
    const lastTry = async (): Promise<Answer> =>
      pipes.run ? JSON.parse(await pipes.run(line)) : exchange();
    const answer = this.#queue.then(exchange).catch(exchange).catch(lastTry);
    this.#queue = Promise.allSettled([answer]);
    return answer;
  }

  async #exchange(pipes: Pipes<Child>, line: string): Promise<Answer> {
    const child = this.#child ??= await pipes.open();
    if (child === undefined) return JSON.parse(await pipes.run!(line));
    try {
      for (const piece of piecesOf(line)) await pipes.send(child, piece);
      let output = "";
      while (!output.endsWith("\n")) {
        const piece = await pipes.read(child);
        if (piece === undefined) throw new Error("hookkit serve ended");
        output += piece;
      }
      return JSON.parse(output);
    } catch (error) {
      this.#child = undefined;
      // Closing fails for a child that has ended, which is all that is wanted.
      await Promise.allSettled([pipes.close(child)]);
      throw error;
    }
  }
}

function* piecesOf(text: string): Generator<string> {
  for (let from = 0, to; from < text.length; from = to) {
    to = from + PIECE_CHARS;
    if (/[\ud800-\udbff]/.test(text[to - 1] ?? "")) to--;
    yield text.slice(from, to);
  }
}
