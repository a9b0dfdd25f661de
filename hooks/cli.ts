import manifest from "../deno.json" with { type: "json" };
import { messageOf } from "../lib/json.ts";
import { printable } from "../lib/printable.ts";
import { type Command, UsageError } from "./cli/arguments.ts";
import * as budget from "./commands/budget.ts";
import * as doctor from "./commands/doctor.ts";
import * as hook from "./commands/hook.ts";
import * as install from "./commands/install.ts";
import * as recover from "./commands/recover.ts";
import * as sentinel from "./commands/sentinel.ts";
import * as truncate from "./commands/truncate.ts";
import * as uninstall from "./commands/uninstall.ts";
import * as usage from "./commands/usage.ts";

const COMMANDS: Record<string, { summary: string; command: Command }> = {
  install: { summary: "Add hookkit to an agent", command: install },
  budget: { summary: "Start, show, raise or end a token budget", command: budget },
  usage: { summary: "Total the tokens in transcripts", command: usage },
  sentinel: { summary: "Set, clear or list reminders", command: sentinel },
  hook: { summary: "Answer one hook call from an agent", command: hook },
  uninstall: { summary: "Take it out again", command: uninstall },
  doctor: { summary: "Check that it works here", command: doctor },
  truncate: { summary: "Cut long text to size", command: truncate },
  recover: { summary: "Revive an overflowed session", command: recover },
};

function overview(): string {
  const rows = Object.entries(COMMANDS).map(([name, { summary }]) =>
    `  ${name.padEnd(11)}${summary}`
  );
  return `hookkit keeps coding agents inside their limits.

Usage: hookkit COMMAND [--help]

${rows.join("\n")}

Example:
  hookkit install && hookkit budget start 20m`;
}

function print(text: string): number {
  console.log(text);
  return 0;
}

/** Runs a command line, and gives its exit code. Any error ends here. */
export async function run([name = "--help", ...args]: string[]): Promise<number> {
  const isHelp = (arg: string): boolean => arg === "--help" || arg === "-h";
  if (name === "--version") return print(`hookkit ${manifest.version}`);
  if (name === "help" || isHelp(name)) return print(overview());
  const known = Object.hasOwn(COMMANDS, name);
  try {
    if (!known) throw new UsageError(`unknown command ${JSON.stringify(name)}`);
    const { command } = COMMANDS[name];
    return args.some(isHelp) ? print(command.help) : await command.run(args);
  } catch (error) {
    const program = known ? `hookkit ${name}` : "hookkit";
    console.error(`${program}: ${messageOf(error).split("\n").map(printable).join("\n")}`);
    if (!(error instanceof UsageError)) return 1;
    console.error(`See ${program} --help.`);
    return 2;
  }
}
