import { fileURLToPath } from "node:url";

/** The checkout's folder, with no slash at the end. */
export const ROOT = fileURLToPath(new URL("..", import.meta.url)).slice(0, -1);

export type CommandLine = [program: string, ...args: string[]];

/** Runs a program in the checkout, on this terminal, and gives its exit code. */
export async function show([program, ...args]: CommandLine): Promise<number> {
  return (await new Deno.Command(program, { args, cwd: ROOT }).spawn().status).code;
}

/** Runs a program in silence and gives its output. A failure throws with what the program said. */
export async function run(
  [program, ...args]: CommandLine,
  options: Deno.CommandOptions = {},
): Promise<string> {
  const output = await new Deno.Command(program, { args, cwd: ROOT, ...options }).output();
  const [stdout, stderr] = [output.stdout, output.stderr].map((b) => new TextDecoder().decode(b));
  if (!output.success) throw new Error(`${program} ${args[0]} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** Tells whether a program is there and succeeds. */
export function works(command: CommandLine): Promise<boolean> {
  return run(command).then(() => true, () => false);
}

/** Ends a task with its exit code, or with the message of its failure. */
export async function runTask(task: () => Promise<number | void>): Promise<never> {
  try {
    Deno.exit(await task() ?? 0);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    Deno.exit(1);
  }
}
