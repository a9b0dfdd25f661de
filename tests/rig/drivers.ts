// All that a shared scenario needs to know of a host.
import { anthropic } from "./anthropic.ts";
import { runClaude } from "./claude.ts";
import { type CodexOptions, runCodex } from "./codex.ts";
import { dispatch } from "./fan_out.ts";
import { runGemini } from "./gemini.ts";
import { google } from "./google.ts";
import { type Model, type Protocol, type Reply, type ToolCall, workerPrompt } from "./model.ts";
import { openai } from "./openai.ts";
import type { World } from "./world.ts";

export interface Driver {
  protocol: Protocol;
  /** Below the home folder. */
  transcripts: string;
  install(world: World): Promise<unknown>;
  /** Runs one prompt headless, in a new session or in the one to `resume`. */
  run(
    world: World,
    model: Model,
    prompt: string,
    resume?: string,
  ): Promise<{ sessionId: string; hookErrors: unknown[] }>;
  shell(command: string): ToolCall;
  write(path: string, text: string): ToolCall;
  spawn(name: string): ToolCall;
  /** Waits a while for workers, where `spawn` returns at once. */
  wait?: ToolCall;
  /** How a worker hands in. */
  report(text: string): Reply;
}

export const claude: Driver = {
  protocol: anthropic,
  transcripts: ".claude/projects",
  install: (world) => world.ok(["install"]),
  run: (world, model, prompt, resume) =>
    runClaude(world, model, prompt, { args: resume ? ["--resume", resume] : [] }),
  shell: (command) => ({ name: "Bash", input: { command } }),
  write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  spawn: (name) => dispatch("foreground", [name])[0],
  report: (text) => ({ text }),
};

export const gemini: Driver = {
  protocol: google,
  transcripts: ".gemini/tmp",
  install: (world) => world.ok(["install", "--host", "gemini"]),
  run: (world, model, prompt, resume) =>
    runGemini(world, model, prompt, { args: resume ? ["--resume", resume] : [] }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  spawn: (name) => ({
    name: "invoke_agent",
    input: { agent_name: "generalist", prompt: workerPrompt(name) },
  }),
  report: (response) => ({ calls: [{ name: "complete_task", input: { result: { response } } }] }),
};

/** The model decides the agent API. The default one has v2, and calls its tools from a script. */
export function codex(api: "v1" | "v2", options: CodexOptions = {}): Driver {
  const config = `${api === "v1" ? 'model = "gpt-5.5"' : ""}\n${options.config ?? ""}`;
  const tool = (name: string, input): ToolCall =>
    api === "v1" ? { name, input: typeof input === "string" ? { script: input } : input } : {
      name: "exec",
      input: { script: `text(await tools.${name}(${JSON.stringify(input)}))` },
    };
  const shell = (cmd: string) => tool("exec_command", { cmd, login: false });
  return {
    protocol: openai,
    transcripts: ".codex/sessions",
    install: (world) => world.ok(["install", "--host", "codex"]),
    run: (world, model, prompt, resume) =>
      runCodex(world, model, prompt, { ...options, config, args: resume && ["resume", resume] }),
    shell,
    write: (path, text) =>
      tool("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch`),
    spawn: (name) =>
      api === "v1"
        ? { name: "multi_agent_v1.spawn_agent", input: { message: workerPrompt(name) } }
        : {
          name: "collaboration.spawn_agent",
          input: { task_name: name, message: workerPrompt(name), fork_turns: "none" },
        },
    // v1's own tool wants ids, and reports arrive whatever the lead waits with.
    wait: api === "v1" ? shell("sleep 0.5") : { name: "collaboration.wait_agent", input: {} },
    report: (text) => ({ text }),
  };
}
