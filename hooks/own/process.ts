// The reply is all that may reach stdout, so in a hook call this takes it from everyone else. That
// happens on import, before the top of the user's file runs.
import { writeAll } from "../files.ts";

const { stdout, stderr, Command } = Deno;
const realStdout = { writeSync: stdout.writeSync.bind(stdout) };

/** Ends the program, as a handler cannot. */
export const exit: (code: number) => never = Deno.exit;

export function printReply(reply: string): void {
  writeAll(realStdout, new TextEncoder().encode(`${reply}\n`));
}

/** Deno 1.41 has no `Deno.build.standalone`. */
export function isCompiled(): boolean {
  return !/(^|[\\/])deno(\.exe)?$/i.test(Deno.execPath());
}

/** Rejects at an error that nobody catches, which would otherwise end the program with no reply. */
export function uncaughtError(): Promise<never> {
  const crash = new Promise<never>((_, reject) => {
    const fail = (event: Event, error: unknown): void => (event.preventDefault(), reject(error));
    addEventListener("error", (event) => fail(event, event.error));
    addEventListener("unhandledrejection", (event) => fail(event, event.reason));
  });
  crash.catch(console.error);
  return crash;
}

/** A program that a handler starts does not share our stdout. */
class QuietCommand extends Command {
  #spawn: () => Deno.ChildProcess;

  constructor(program: string | URL, options: Deno.CommandOptions = {}) {
    const quiet = (fallback?: "null"): Deno.CommandOptions => ({
      ...options,
      stdout: options.stdout === "inherit" ? "null" : options.stdout ?? fallback ?? "piped",
    });
    super(program, quiet());
    this.#spawn = () => new Command(program, quiet("null")).spawn();
  }

  override spawn(): Deno.ChildProcess {
    return this.#spawn();
  }
}

if (Deno.args[0] === "hook" && !Deno.args.some((arg) => arg === "--help" || arg === "-h")) {
  const replace = (owner: object, name: string, value: unknown): void =>
    void Object.defineProperty(owner, name, { value, configurable: true, writable: true });
  for (const name of ["log", "info", "debug", "dir", "dirxml"]) {
    replace(console, name, console.error);
  }
  replace(stdout, "write", (bytes: Uint8Array) => stderr.write(bytes));
  replace(stdout, "writeSync", (bytes: Uint8Array) => stderr.writeSync(bytes));
  Object.defineProperty(stdout, "writable", { get: () => stderr.writable });
  replace(Deno, "Command", QuietCommand);
  replace(Deno, "exit", () => {
    throw new Error("it called exit. Return an answer in its place");
  });
}
