// The entry of the executable.
import type { Command } from "./cli/arguments.ts";
import { runCommandLine } from "./cli/command_line.ts";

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

function load(name: string): Promise<Command> | undefined {
  return Object.hasOwn(COMMANDS, name) ? COMMANDS[name][1]() : undefined;
}

const code = await runCommandLine({ name: "hookkit", overview, load }, Deno.args);
if (code !== 0) Deno.exit(code);
