import manifest from "../deno.json" with { type: "json" };
import { messageOf } from "../lib/json.ts";
import { printable } from "../lib/printable.ts";
import { type Command, UsageError } from "./cli/arguments.ts";

// Loaded on demand, so that a hook call evaluates only the modules it needs.
const COMMANDS: Record<string, { summary: string; load(): Promise<Command> }> = {
  install: { summary: "Add hookkit to an agent", load: () => import("./commands/install.ts") },
  budget: {
    summary: "Start, show, raise or end a token budget",
    load: () => import("./commands/budget.ts"),
  },
  usage: { summary: "Total the tokens in transcripts", load: () => import("./commands/usage.ts") },
  sentinel: {
    summary: "Set, clear or list reminders",
    load: () => import("./commands/sentinel.ts"),
  },
  hook: { summary: "Answer one hook call from an agent", load: () => import("./commands/hook.ts") },
  uninstall: { summary: "Take it out again", load: () => import("./commands/uninstall.ts") },
  doctor: { summary: "Check that it works here", load: () => import("./commands/doctor.ts") },
  truncate: { summary: "Cut long text to size", load: () => import("./commands/truncate.ts") },
  recover: { summary: "Revive an overflowed session", load: () => import("./commands/recover.ts") },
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

async function main([name = "--help", ...args]: string[]): Promise<number> {
  const isHelp = (arg: string): boolean => arg === "--help" || arg === "-h";
  if (name === "--version") return print(`hookkit ${manifest.version}`);
  if (name === "help" || isHelp(name)) return print(overview());
  const known = Object.hasOwn(COMMANDS, name);
  try {
    if (!known) throw new UsageError(`unknown command ${JSON.stringify(name)}`);
    const command = await COMMANDS[name].load();
    return args.some(isHelp) ? print(command.help) : await command.run(args);
  } catch (error) {
    const program = known ? `hookkit ${name}` : "hookkit";
    console.error(`${program}: ${messageOf(error).split("\n").map(printable).join("\n")}`);
    if (!(error instanceof UsageError)) return 1;
    console.error(`See ${program} --help.`);
    return 2;
  }
}

Deno.exit(await main(Deno.args));
