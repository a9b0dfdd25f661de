// The entry of the executable, and the crash boundary of every command.
import manifest from "../deno.json" with { type: "json" };
import { messageOf } from "../lib/json.ts";
import { printable } from "../lib/printable.ts";
import { type Command, UsageError } from "./cli/arguments.ts";

/** A hook runs at every step of every agent, so only the command that is asked for is loaded. */
const COMMANDS: Record<string, [summary: string, load: () => Promise<Command>]> = {
  install: ["Add hookkit to an agent", () => import("./commands/install.ts")],
  budget: ["Start, show, raise or end a budget", () => import("./commands/budget.ts")],
  run: ["Run a command under a budget", () => import("./commands/run.ts")],
  usage: ["Total the tokens and dollars in transcripts", () => import("./commands/usage.ts")],
  log: ["Say what hookkit did, and why", () => import("./commands/log.ts")],
  sentinel: ["Set, clear or list reminders", () => import("./commands/sentinel.ts")],
  truncate: ["Cut long text to size", () => import("./commands/truncate.ts")],
  mask: ["Hide the secrets in text", () => import("./commands/mask.ts")],
  recover: ["Revive an overflowed session", () => import("./commands/recover.ts")],
  doctor: ["Check that it works here", () => import("./commands/doctor.ts")],
  uninstall: ["Take it out again", () => import("./commands/uninstall.ts")],
  hook: ["Answer one hook call from an agent", () => import("./commands/hook.ts")],
  serve: ["Answer the events of a plugin", () => import("./commands/serve.ts")],
};

function overview(): string {
  const rows = Object.entries(COMMANDS).map(([name, [summary]]) =>
    `  ${name.padEnd(11)}${summary}`
  );
  return `hookkit keeps coding agents inside their limits.

Usage: hookkit COMMAND [--help]

${rows.join("\n")}

Example:
  hookkit install && hookkit budget start 20usd`;
}

function print(text: string): number {
  console.log(text);
  return 0;
}

/** Runs a command line, and gives its exit code. Any error ends here. */
async function run([name = "--help", ...args]: string[]): Promise<number> {
  const isHelp = (arg: string): boolean => arg === "--help" || arg === "-h";
  if (name === "--version") return print(`hookkit ${manifest.version}`);
  if (name === "help" || isHelp(name)) return print(overview());
  const known = Object.hasOwn(COMMANDS, name);
  try {
    if (!known) throw new UsageError(`unknown command ${JSON.stringify(name)}`);
    const [, load] = COMMANDS[name];
    const command = await load();
    const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    return own.some(isHelp) ? print(command.help) : await command.run(args);
  } catch (error) {
    const program = known ? `hookkit ${name}` : "hookkit";
    console.error(`${program}: ${messageOf(error).split("\n").map(printable).join("\n")}`);
    if (!(error instanceof UsageError)) return 1;
    console.error(`See ${program} --help.`);
    return 2;
  }
}

const code = await run(Deno.args);
if (code !== 0) Deno.exit(code);
