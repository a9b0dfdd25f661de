// The crash boundary of every command, in hookkit and in a hook of the user's own.
import manifest from "../../deno.json" with { type: "json" };
import { messageOf } from "../../lib/json.ts";
import { printable } from "../../lib/printable.ts";
import { type Command, UsageError } from "./arguments.ts";

export interface Program {
  name: string;
  overview(): string;
  /** Gives nothing for a command that it does not have. */
  load(command: string): Promise<Command> | undefined;
}

function print(text: string): number {
  console.log(text);
  return 0;
}

/** Runs a command line, and gives its exit code. Any error ends here. */
export async function runCommandLine(
  program: Program,
  [name = "--help", ...args]: string[],
): Promise<number> {
  const isHelp = (arg: string): boolean => arg === "--help" || arg === "-h";
  if (name === "--version") return print(`hookkit ${manifest.version}`);
  if (name === "help" || isHelp(name)) return print(program.overview());
  const loading = program.load(name);
  try {
    if (!loading) throw new UsageError(`unknown command ${JSON.stringify(name)}`);
    const command = await loading;
    const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    return own.some(isHelp) ? print(command.help) : await command.run(args);
  } catch (error) {
    const called = loading ? `${program.name} ${name}` : program.name;
    console.error(`${called}: ${messageOf(error).split("\n").map(printable).join("\n")}`);
    if (!(error instanceof UsageError)) return 1;
    console.error(`See ${called} --help.`);
    return 2;
  }
}
