/**
 * Write a hook for Claude Code, Codex and Gemini CLI in one file, and compile it with Deno.
 *
 * @module
 */

export { runHook } from "./hooks/own/main.ts";
export type { Call, FinishedCall } from "./lib/core/event.ts";
export type { Answer, Given, Hook, Inputs } from "./lib/own/types.ts";
