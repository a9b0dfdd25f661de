// A program on a real terminal, through a tmux server of its own.
import { locate, type World } from "./world.ts";

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Polls until `isDone` holds, and in the end throws with what `describe` says. */
export async function until(
  isDone: () => unknown,
  describe: () => string | Promise<string> = () => String(isDone),
  patienceMs = 60_000,
): Promise<void> {
  for (const deadline = Date.now() + patienceMs; !await isDone(); await pause(50)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${await describe()}`);
  }
}

/** Use with `await using`. */
export async function openTerminal(world: World, command: string[], env = {}) {
  const program = locate("tmux");
  if (!program) throw new Error("Cannot open a terminal: install tmux");
  const server = [program, "-u", "-f", "/dev/null", "-S", `${world.root}/tmux`];
  async function tmux(...args: string[]): Promise<string> {
    const options = { env: { TERM: "xterm-256color", LANG: "C.UTF-8", ...env } };
    const { code, stdout, stderr } = await world.run([...server, ...args], options);
    if (code !== 0) throw new Error(`tmux ${args[0]} failed: ${stderr}`);
    return stdout;
  }
  const keepScreen = ["set", "-g", "remain-on-exit", "on", ";"];
  await tmux(...keepScreen, "new-session", "-d", "-x", "200", "-y", "100", ...command);
  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-");

  return {
    screen,
    resize: (columns: number) => tmux("resize-window", "-x", String(columns)),
    /** Presses keys by their tmux names, such as `Escape`. */
    press: (...keys: string[]) => tmux("send-keys", ...keys),
    /** Types a line and sends it. The pause keeps the client from taking it for a paste. */
    async type(line: string): Promise<void> {
      await tmux("send-keys", "-l", "--", line);
      await pause(400);
      await tmux("send-keys", "Enter");
    },
    /** Waits for text on the screen, and gives the screen. */
    async waitFor(expected: string | RegExp): Promise<string> {
      let text = "";
      await until(async () => {
        text = await screen();
        return typeof expected === "string" ? text.includes(expected) : expected.test(text);
      }, () => `${expected} on this screen:\n${text}`);
      return text;
    },
    async [Symbol.asyncDispose]() {
      // The program must be gone before its world is removed.
      const isDead = async () => (await tmux("display", "-p", "#{pane_dead}")).trim() === "1";
      const pid = Number(await tmux("display", "-p", "#{pane_pid}"));
      if (!await isDead()) Deno.kill(-pid, "SIGKILL");
      await until(isDead);
      await tmux("kill-server");
    },
  };
}
