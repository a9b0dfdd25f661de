/**
 * Write a hook for Claude Code, Codex and Gemini CLI in one file, and compile it with Deno.
 *
 * @module
 */

import { main } from "./hooks/own/main.ts";
import type { AnyState, Hook } from "./lib/own/types.ts";

export type { Call, FinishedCall } from "./lib/core/event.ts";
export type { Answer, Given, Hook, Inputs } from "./lib/own/types.ts";

/**
 * Makes a program of a hook, with the commands `install`, `uninstall`, `doctor` and `hook`.
 * The program ends here.
 */
export function runHook<State extends object = AnyState>(hook: Hook<State>): Promise<void> {
  return main(hook);
}
