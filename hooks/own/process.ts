// The reply is all that may reach stdout, so in a hook call this takes it from everyone else. That
// happens on import, before the top of the user's file runs.
import { listFolder, writeAll } from "../files.ts";

const [STDOUT, STDERR] = [1, 2];

/** A test may import a hook on Node. */
const { args = [], exit: realExit } = globalThis.Deno ?? {};
const isCall = args[0] === "hook" && !args.some((arg) => /^(--help|-h)$/.test(arg));
const native = isCall ? divertStdout() : undefined;

/** Whether what a handler prints, or a program that it starts, is kept from the reply. */
export const isStdoutDiverted: boolean = native !== undefined;

/** Points stdout at stderr. Deno itself has no call for that. */
function divertStdout(): { restoreStdout(): void; alarm(seconds: number): void } | undefined {
  if (Deno.build.os !== "linux") return undefined;
  try {
    const { alarm, dup, dup2 } = Deno.dlopen("libc.so.6", {
      alarm: { parameters: ["u32"], result: "u32" },
      dup: { parameters: ["i32"], result: "i32" },
      dup2: { parameters: ["i32", "i32"], result: "i32" },
    }).symbols;
    const open = listFolder("/proc/self/fd").map(({ name }) => Number(name));
    // This takes the number that the listing had, so all in the list are open.
    const original = dup(STDOUT);
    const targetOf = (fd: number): string => Deno.readLinkSync(`/proc/self/fd/${fd}`);
    const target = targetOf(STDOUT);
    // Deno keeps a copy of stdout for the programs that it starts.
    const copies = open.filter((fd) => fd > STDERR && fd !== original && targetOf(fd) === target);
    for (const fd of [STDOUT, ...copies]) dup2(STDERR, fd);
    return { alarm, restoreStdout: () => void dup2(original, STDOUT) };
  } catch {
    // Without /proc or the permission, the slower way of supervise.ts does the same job.
    return undefined;
  }
}

/** Ends the program, as a handler cannot. */
export const exit: (code: number) => never = realExit;

/** Has the system end a call that never yields. A host may end only the shell around it. */
export function dieAfter(seconds: number): void {
  native?.alarm(seconds);
}

export function printReply(reply: string): void {
  native?.restoreStdout();
  writeAll(Deno.stdout, new TextEncoder().encode(`${reply}\n`));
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

if (isCall) {
  // Handlers then run in a process of their own, but the top of the file runs here too.
  if (!isStdoutDiverted) console.log = console.info = console.debug = console.error;
  Object.defineProperty(Deno, "exit", {
    value() {
      throw new Error("it called exit. Return an answer in its place");
    },
  });
}
