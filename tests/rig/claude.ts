// The real Claude Code, at a pinned version, in a scratch world and against the scripted model.
import process from "node:process";
import { pinnedPackage } from "../../tools/cache.ts";
import type { Model } from "./model.ts";
import { openTerminal, until } from "./terminal.ts";
import type { World } from "./world.ts";

export const NEWEST = "2.1.358";

export interface ClaudeOptions {
  /** One of those in the suite's `pins.json`. */
  version?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

const DUMMY_KEY = "not-a-real-key";
const PERMITTED = [
  "--allowedTools",
  "Bash,Agent,Workflow,Skill",
  "--permission-mode",
  "acceptEdits",
];
const HEADLESS = ["-p", "--output-format", "stream-json", "--verbose", "--include-hook-events"];
const TIME_LIMIT_MS = 180_000;

export async function claudePath(version = NEWEST): Promise<string> {
  const modules = await pinnedPackage(`@anthropic-ai/claude-code@${version}`);
  return `${modules}/@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`;
}

export function environment(model: Model, options: ClaudeOptions = {}): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    ...options.env,
  };
}

function summarize(events) {
  const hooks = events.filter((event) => event.subtype === "hook_response");
  const replies = hooks.filter(({ stdout }) => stdout?.startsWith("{"))
    .map(({ stdout }) => JSON.parse(stdout));
  return {
    events,
    /** The lead's last answer. */
    result: events.findLast((event) => event.type === "result")?.result,
    /** The newest id: `/clear` changes it. */
    sessionId: events.findLast((event) => event.session_id)?.session_id,
    /** Each `hook_response` event. */
    hooks,
    hookErrors: hooks.filter(({ outcome }) => outcome !== "success"),
    /** What hooks, on either route, asked to have shown to the user. */
    systemMessages: [
      ...replies.flatMap(({ systemMessage }) => systemMessage ?? []),
      ...events.filter(({ subtype }) => subtype === "ui_log").map(({ text }) => text),
    ],
  };
}

async function launch(world: World, model: Model, input: string[], options: ClaudeOptions) {
  const command = [await claudePath(options.version), ...input, ...HEADLESS, ...PERMITTED];
  const env = environment(model, options);
  const child = world.spawn([...command, ...options.args ?? []], { env, cwd: options.cwd });
  const timer = setTimeout(() => child.kill("SIGKILL"), TIME_LIMIT_MS);
  const events = [];
  async function readEvents() {
    let rest = "";
    for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop();
      for (const line of lines) events.push(JSON.parse(line));
    }
  }
  const ended = Promise.all([child.status, child.stderr.text(), readEvents()]);
  const stdin = child.stdin.getWriter();
  let closing: Promise<void> | undefined;

  async function end() {
    await (closing ??= stdin.close());
    const [{ code, signal }, stderr] = await ended.finally(() => clearTimeout(timer));
    if (signal || events.length === 0) throw new Error(`Claude Code ended ${code}: ${stderr}`);
    return { code, stderr, ...summarize(events) };
  }
  return { events, stdin, end };
}

/** Runs one prompt headless, to the end of all the work that it starts. */
export async function runClaude(
  world: World,
  model: Model,
  prompt: string,
  options: ClaudeOptions = {},
) {
  return await (await launch(world, model, [prompt], options)).end();
}

/** Starts a headless session that takes prompt after prompt. Use with `await using`. */
export async function startClaude(world: World, model: Model, options: ClaudeOptions = {}) {
  const { events, stdin, end } = await launch(
    world,
    model,
    ["--input-format=stream-json"],
    options,
  );
  return {
    events,
    /** Sends a prompt or slash command, and sums up the events until the next result. */
    async send(content: string) {
      const from = events.length;
      const line = JSON.stringify({ type: "user", message: { role: "user", content } });
      await stdin.write(new TextEncoder().encode(`${line}\n`));
      const hasResult = () => events.slice(from).some(({ type }) => type === "result");
      await until(hasResult, () => `the result of ${content}`);
      return summarize(events.slice(from));
    },
    /** Closes the input, and sums up the whole session. */
    end,
    [Symbol.asyncDispose]: async () => void await end(),
  };
}

/** Opens the interactive screen and waits for its prompt. Use with `await using`. */
export async function openClaude(
  world: World,
  model: Model,
  options: Omit<ClaudeOptions, "cwd"> = {},
) {
  world.write(`${world.home}/.claude.json`, {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY] },
    projects: { [world.project]: { hasTrustDialogAccepted: true } },
  });
  const command = [await claudePath(options.version), ...PERMITTED, ...options.args ?? []];
  const terminal = await openTerminal(world, command, environment(model, options));
  try {
    await terminal.waitFor("accept edits on");
  } catch (error) {
    await terminal[Symbol.asyncDispose]();
    throw error;
  }
  return terminal;
}
