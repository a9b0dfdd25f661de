// Plays Claude Code's side of one session: its transcripts, and its calls of `hookkit hook`.
import { existsSync } from "node:fs";
import type { RunOptions, World } from "./world.ts";

/** One row of a response, as a line. */
export function row(id: string, input: number, output = 0, more = {}): string {
  const usage = { input_tokens: input, output_tokens: output };
  const message = { id, model: "a-model", usage };
  return `${JSON.stringify({ type: "assistant", message, ...more })}\n`;
}

/** What hookkit has kept for `doctor`. A hook that crashes still answers, and shows only here. */
export function faultsOf(world: World): { version: string; message: string; stack: string }[] {
  const log = `${world.state}/faults.jsonl`;
  return existsSync(log) ? world.read(log).trim().split("\n").map((line) => JSON.parse(line)) : [];
}

export function claudeSession(world: World, id = "session-1", env = {}) {
  const folder = `${world.home}/.claude/projects/project`;
  const transcript = world.write(`${folder}/lead-${encodeURIComponent(id)}.jsonl`, "");
  const fileOf = (worker?: string) =>
    worker ? transcript.replace(/\.jsonl$/, `/subagents/agent-${worker}.jsonl`) : transcript;
  const payload = (event: string, fields = {}) => ({
    hook_event_name: event,
    session_id: id,
    transcript_path: transcript,
    cwd: world.project,
    ...fields,
  });
  const hostEnv = { AI_AGENT: "claude-code_2-1-358_harness", ...env };

  function hook(event: string, fields = {}, options: RunOptions = {}) {
    const stdin = payload(event, fields);
    const args = ["hook", "--host", "claude"];
    return world.json(args, { stdin, ...options, env: { ...hostEnv, ...options.env } });
  }

  return {
    id,
    transcript,
    fileOf,
    payload,
    hook,
    append(text: string | Uint8Array, worker?: string) {
      Deno.mkdirSync(fileOf(worker).replace(/[^/]+$/, ""), { recursive: true });
      const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
      Deno.writeFileSync(fileOf(worker), bytes, { append: true });
    },
    /** What the agent is told at a step. */
    step: async (agent_id?: string) =>
      (await hook("PostToolBatch", { agent_id })).hookSpecificOutput?.additionalContext,
    /** Why a dispatch is refused, if it is. */
    dispatch: async (tool_name = "Agent") =>
      (await hook("PreToolUse", { tool_name })).hookSpecificOutput?.permissionDecisionReason,
    status: () => world.json(["budget", "status", "--json", "--session", id]),
  };
}
