// A scratch machine for one test: a home, a project, and a PATH with neither Node nor Deno.
import { existsSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { EXECUTABLE, RUN_BUNDLE } from "../../tools/build.ts";

/** The compiled program, and the bundle on the Deno that runs the tests. */
export const RUNTIMES = ["executable", "bundle"] as const;

const SHELL_TOOLS = `awk basename bash cat chmod cp cut date dirname env find git grep head id ls
  mkdir mktemp mv ps readlink rm sed seq sh sleep sort tail tee touch tr uname wc which yes`;

export interface RunOptions {
  /** Anything but text or bytes is sent as JSON. */
  stdin?: unknown;
  /** Added to the world's environment. */
  env?: Record<string, string>;
  cwd?: string;
  runtime?: typeof RUNTIMES[number];
}

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
}

const asText = (content: unknown) =>
  typeof content === "string" ? content : JSON.stringify(content);
const asBytes = (content: unknown) =>
  content instanceof Uint8Array ? content : new TextEncoder().encode(asText(content));

/** Where a program is on the real PATH. */
export function locate(name: string): string | undefined {
  return Deno.env.get("PATH")?.split(delimiter).map((folder) => `${folder}/${name}`)
    .find((path) => existsSync(path));
}

/** GNU time is there to report peak memory. */
export const CAN_MEASURE = Deno.build.os === "linux" && locate("time") !== undefined;

/** Gives a process its input and waits for its end. */
export async function finish(child: Deno.ChildProcess, stdin: unknown = ""): Promise<Outcome> {
  const fed = ReadableStream.from([asBytes(stdin)]).pipeTo(child.stdin).catch((error) => {
    // A program may end without reading its input.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  });
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/**
 * Test files run as threads of one process. While one forks, its child holds open the program that
 * another has just written, and Linux refuses to start that until the child lets go.
 */
function spawnWhenFree(command: Deno.Command): Deno.ChildProcess {
  for (const deadline = Date.now() + 5000;;) {
    try {
      return command.spawn();
    } catch (error) {
      if (!String(error).includes("Text file busy") || Date.now() > deadline) throw error;
    }
  }
}

/** `kill -9`, for a process that may have just ended by itself. */
export function kill(child: Deno.ChildProcess): void {
  try {
    child.kill("SIGKILL");
  } catch (error) {
    if (!/already terminated/.test(error.message)) throw error;
  }
}

export type World = ReturnType<typeof createWorld>;

/** Use with `using`. `defaults` apply to each run, and `prefix` starts the name of the root. */
export function createWorld(
  defaults: Pick<RunOptions, "runtime" | "env"> & { prefix?: string } = {},
) {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: defaults.prefix ?? "hookkit-" }));
  const [home, project, bin, tmp] = ["home", "project", "bin", "tmp"].map((name) => {
    Deno.mkdirSync(`${root}/${name}`);
    return `${root}/${name}`;
  });
  Deno.symlinkSync(EXECUTABLE, `${bin}/hookkit`);
  /** Puts those of this machine's programs that exist on the world's PATH. */
  function provide(...names: string[]): void {
    for (const name of names) {
      const tool = locate(name);
      if (tool) Deno.symlinkSync(tool, `${bin}/${name}`);
    }
  }
  provide(...SHELL_TOOLS.split(/\s+/));
  const env: Record<string, string> = { HOME: home, PATH: bin, TMPDIR: tmp, ...defaults.env };

  /** Starts any program in this world, with every stream piped. */
  function spawn([program, ...args]: string[], options: RunOptions = {}): Deno.ChildProcess {
    const command = new Deno.Command(program, {
      args,
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    });
    return spawnWhenFree(command);
  }

  function spawnHookkit(args: string[], options: RunOptions = {}, wrapper: string[] = []) {
    if ((options.runtime ?? defaults.runtime) !== "bundle") {
      return spawn([...wrapper, `${bin}/hookkit`, ...args], options);
    }
    const env = { DENO_DIR: `${root}/deno`, DENO_NO_UPDATE_CHECK: "1", ...options.env };
    return spawn([...wrapper, ...RUN_BUNDLE, ...args], { ...options, env });
  }

  /** Runs hookkit and adds its peak memory. Needs `CAN_MEASURE`. */
  async function measure(args: string[], options: RunOptions = {}) {
    const child = spawnHookkit(args, options, [locate("time")!, "-f", "%M"]);
    const outcome = await finish(child, options.stdin);
    return { ...outcome, peakMb: Number(outcome.stderr.trim().split("\n").at(-1)) * 1024 / 1e6 };
  }

  const hookkit = (args: string[], options: RunOptions = {}) =>
    finish(spawnHookkit(args, options), options.stdin);

  /** Runs hookkit, throws unless it exits 0, and gives its output. */
  async function ok(args: string[], options?: RunOptions): Promise<string> {
    const { code, stdout, stderr } = await hookkit(args, options);
    if (code !== 0) throw new Error(`hookkit ${args.join(" ")} exited ${code}: ${stdout}${stderr}`);
    return stdout;
  }

  return {
    root,
    home,
    project,
    bin,
    state: `${home}/.local/state/hookkit`,
    env,
    provide,
    spawn,
    spawnHookkit,
    hookkit,
    measure,
    ok,
    /** Like `ok`, with the output parsed; `undefined` if there is none. */
    async json(args: string[], options?: RunOptions) {
      const stdout = await ok(args, options);
      return stdout.trim() === "" ? undefined : JSON.parse(stdout);
    },
    /** What `hookkit usage` counts in some paths. */
    tokens: async (...paths: string[]) =>
      tokensIn(JSON.parse(await ok(["usage", ...paths, "--json"]))),
    run: (command: string[], options: RunOptions = {}) =>
      finish(spawn(command, options), options.stdin),
    /** Writes text, bytes or JSON, and gives the full path. A relative path is in the project. */
    write(path: string, content: unknown): string {
      const full = resolve(project, path);
      Deno.mkdirSync(dirname(full), { recursive: true });
      Deno.writeFileSync(full, asBytes(content));
      return full;
    },
    read: (path: string) => Deno.readTextFileSync(resolve(project, path)),
    [Symbol.dispose]() {
      if (Deno.env.get("HOOKKIT_KEEP_WORLD")) console.error(`Kept ${root}`);
      else removeFolder(root);
    },
  };
}

/** The token counts of `usage --json`. */
export function tokensIn({ total, input, output, cacheRead, cacheWrite }) {
  return { total, input, output, cacheRead, cacheWrite };
}

/** A hook can outlive the client that was ended, and write one more file meanwhile. */
function removeFolder(folder: string) {
  for (const deadline = Date.now() + 5000;;) {
    try {
      return Deno.removeSync(folder, { recursive: true });
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
