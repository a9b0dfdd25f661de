import { type ChildProcessByStdio, execFileSync, spawn } from "node:child_process";
import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import { type Answer, type Request, serveArguments } from "../../../relay/protocol.ts";
import type { Pipes } from "../../../relay/relay.ts";

// The installer defines this at the top of the file.
declare const HOOKKIT_EXECUTABLE: string;

/** OpenClaw gives up on a hook after 15 seconds, and then refuses the tool call. A message gets three tries. */
const TIME_LIMIT_MS = 4_000;

export interface Child {
  process: ChildProcessByStdio<Writable, Readable, null>;
  output: AsyncIterator<string>;
}

/** For the one hook that may not wait for a promise. */
export function askNow(payload: Request["payload"]): Answer {
  const input = `${JSON.stringify({ payload })}\n`;
  const options = { input, cwd: "/", windowsHide: true, timeout: TIME_LIMIT_MS };
  return JSON.parse(String(execFileSync(HOOKKIT_EXECUTABLE, serveArguments("openclaw"), options)));
}

export const pipes: Pipes<Child> = {
  async open() {
    const options = { cwd: "/", windowsHide: true };
    const child = spawn(HOOKKIT_EXECUTABLE, serveArguments("openclaw"), {
      ...options,
      stdio: ["pipe", "pipe", "inherit"],
    });
    await new Promise((resolve, reject) => child.once("spawn", resolve).once("error", reject));
    // If the pipe breaks, the read that follows says so.
    child.stdin.on("error", () => {});
    // An idle child must not keep OpenClaw from exiting. It ends when its input does.
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref();
    return { process: child, output: child.stdout.setEncoding("utf8")[Symbol.asyncIterator]() };
  },
  send: ({ process }, text) => Promise.resolve(void process.stdin.write(text)),
  async read({ process, output }) {
    const timer = setTimeout(() => process.kill("SIGKILL"), TIME_LIMIT_MS);
    return (await output.next().finally(() => clearTimeout(timer))).value;
  },
  close: ({ process }) => Promise.resolve(void process.kill("SIGKILL")),
};
