// The entry of a hook of the user's own.
import { shared } from "../../lib/own/capture.ts";
import { checkHook, DEFAULT_TIMEOUT_S, HANDLER_NAMES } from "../../lib/own/handlers.ts";
import type { Command } from "../cli/arguments.ts";
import { runCommandLine } from "../cli/command_line.ts";
import { answerCall } from "./answer.ts";
import { dieAfter, exit, isCompiled } from "./process.ts";

/** What the host allows on top of the handlers' own time. */
const GRACE_S = 5;

function usage(name: string): string {
  return `${name} is a hook for coding agents, made with hookkit.

Usage: ${name} COMMAND [--host claude|codex|gemini]

  install    Add it to an agent           [--scope user|project|team] [--dry-run]
  doctor     Check that it works here     [--json]
  uninstall  Take it out again            [--scope user|project|team] [--dry-run] [--purge]
  hook       Answer one call: the payload on stdin, the reply on stdout

Example:
  ${name} install --host codex`;
}

export async function main(hook: unknown): Promise<void> {
  checkHook(hook);
  if (shared.hookkitCapture) return shared.hookkitCapture(hook);

  const { name, timeout = DEFAULT_TIMEOUT_S } = hook;
  // On Codex and Gemini CLI these two run in one call.
  const inTurn = hook.afterTool && hook.afterStep ? 2 : 1;
  const handlers = HANDLER_NAMES.filter((handler) => hook[handler]);
  const own = { name, handlers, timeout: Math.ceil(inTurn * timeout) + GRACE_S };
  dieAfter(own.timeout - 1);
  const commands = new Map<string, Command["run"]>([
    ["hook", (args) => answerCall(hook, args)],
    ["install", async (args) => {
      if (!isCompiled()) throw new Error("Cannot install a script: compile it, and install that");
      return (await import("../commands/install.ts")).run(args, own);
    }],
    ["uninstall", async (args) => (await import("../commands/uninstall.ts")).run(args, own)],
    ["doctor", async (args) => (await import("./doctor.ts")).run(args, own)],
  ]);
  function load(command: string): Promise<Command> | undefined {
    const run = commands.get(command);
    return run && Promise.resolve({ help: usage(name), run });
  }
  // What a handler has left running must not keep the agent waiting.
  exit(await runCommandLine({ name, overview: () => usage(name), load }, Deno.args));
}
