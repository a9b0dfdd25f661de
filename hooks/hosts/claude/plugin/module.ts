// The entry of the in-process route. Claude Code reads this source to learn what it hooks and
// calls, so event names and uses of `$` are all written out here.

import { serveArguments } from "../../../relay/protocol.ts";
import type { Engine, JsonObject, Next, On, Tools } from "./api.ts";
import { findExecutable } from "./executable.ts";
import { FAILED, Secrets, UNRESTORED } from "./secrets.ts";
import { SessionClient } from "./session_client.ts";

/** Longer than the engine waits for a lock. */
const TIME_LIMIT_MS = 70_000;
/** The columns that the host takes from a logged line, for our name and its own margins. */
const LOG_MARGIN = 19;

/** The session's own folder may be deleted, and a program cannot start in such a one. */
async function startOf($: Engine): Promise<{ cwd: string; env: Record<string, string> }> {
  const [{ version }, project] = await Promise.all([$.session.version(), $.session.root()]);
  return { cwd: "/", env: { HOOKKIT_HOST_VERSION: version, CLAUDE_PROJECT_DIR: project } };
}

function executableOf($: Engine): Promise<string> {
  return findExecutable({
    binFolder: () => $.env.get("HOOKKIT_BIN_DIR"),
    home: async () => await $.env.get("USERPROFILE") ?? await $.env.get("HOME"),
    run: (argv) => $.process.run(argv, { cwd: "/", env: {} }),
  });
}

function toolsOf($: Engine, { signal }: Next<unknown>): Tools {
  const serve = async (): Promise<string[]> => [await executableOf($), ...serveArguments("claude")];
  return {
    async open() {
      const [start, argv] = [await startOf($), await serve()];
      const [, patch] = /^2\.1\.(\d+)/.exec(start.env.HOOKKIT_HOST_VERSION) ?? [];
      return Number(patch) < 340 ? undefined : (await $.process.open({ argv, ...start })).token;
    },
    send: (token, text) => $.process.send({ token, text }),
    async read(token) {
      const { stream, text } = await $.process.read({ token });
      return stream === "stderr" ? "" : text;
    },
    close: (token) => $.process.close({ token }),
    async run(stdin, ...flags) {
      const init = { ...await startOf($), stdin, timeoutMs: TIME_LIMIT_MS };
      const { exitCode, stdout, stderr } = await $.process.run([...await serve(), ...flags], init);
      if (exitCode !== 0) throw new Error(`it exited ${exitCode}. ${stderr}`);
      return stdout;
    },
    signal,
    sleep: (ms) => $.clock.sleep(ms),
    ask: ({ text, options }) => $.ui.ask(text, { options, header: "Budget" }),
    claim: (session) => $.env.set("HOOKKIT_IN_PROCESS", session),
    sessionId: () => $.session.id(),
    // The host puts the plugin's name first.
    log: (text) => $.ui.log(text.replace(/^hookkit: /, "")),
    redraw: () => $.ui.invalidate("ui.render"),
  };
}

export function register(on: On): void {
  const client = new SessionClient();
  const secrets = new Secrets(client);

  on("prompt.submit", async ($, e, next) => next(await secrets.maskPrompt(toolsOf($, next), e)))
    .catch((_, e, next) => next.called || !secrets.isOn ? next(e) : { drop: FAILED });
  on("command.run", async ($, e, next) => next(await secrets.mask(toolsOf($, next), e, "args")))
    .catch((_, e, next) => next(next.called ? e : secrets.withhold(e, "args")));
  on("session.append", async ($, e, next) => next(await secrets.maskRow(toolsOf($, next), e)))
    .catch((_, e, next) => next(next.called ? e : secrets.withhold(e, "message")));
  on(
    "prompt.attachment",
    async ($, e, next) => secrets.mask(toolsOf($, next), await next(e), "text"),
  ).catch(async (_, e, next) => secrets.withhold(await next(e), "text"));
  on("skill.prompt", async ($, e, next) => secrets.mask(toolsOf($, next), await next(e), "text"))
    .catch(async (_, e, next) => secrets.withhold(await next(e), "text"));
  on("prompt.context", async ($, e, next) => secrets.maskContext(toolsOf($, next), await next(e)))
    .catch(async (_, e, next) => secrets.isOn ? { blocks: [] } : await next(e));
  // This comes before the permission check, so that a rule judges what really runs.
  on(
    "tool.call",
    { tool: ["Bash", "Monitor", "PowerShell", "Write", "Edit", "MultiEdit", "NotebookEdit"] },
    ($, e, next) => secrets.restore(toolsOf($, next), e, next),
  ).catch((_, e, next) => next.called ? next(e) : { deny: UNRESTORED });
  on(
    "classic.PreToolUse",
    { tool: ["Bash", "Monitor", "PowerShell", "Write", "Edit", "MultiEdit", "NotebookEdit"] },
    ($, e, next) => client.claiming(toolsOf($, next), () => next(e)),
  );

  // The command hooks take a session's start and end, since they know more of its process.
  on("classic.SessionStart", (_, e, next) => {
    client.enter(e);
    return next(e);
  });
  on(
    "classic.UserPromptSubmit",
    async ($, e, next) =>
      client.hook(toolsOf($, next), { ...e, usage: await $.session.usage() }, () => next(e)),
  );
  on(
    "classic.UserPromptExpansion",
    ($, e, next) => client.hook(toolsOf($, next), e, () => next(e)),
  );
  on("classic.PostToolUse", ($, e, next) => client.hook(toolsOf($, next), e, () => next(e)));
  on("classic.PostToolUseFailure", ($, e, next) => client.hook(toolsOf($, next), e, () => next(e)));
  on("classic.PostToolBatch", ($, e, next) => client.hook(toolsOf($, next), e, () => next(e)));
  on("classic.SubagentStart", ($, e, next) => client.hook(toolsOf($, next), e, () => next(e)));
  on("classic.SubagentStop", ($, e, next) => client.hook(toolsOf($, next), e, () => next(e)));
  on("classic.Stop", ($, e, next) => client.hook(toolsOf($, next), e, () => next(e)));
  // This one event comes as the tool's input, and not as a command hook's payload.
  on("classic.PreToolUse", { tool: ["Agent", "Task", "Workflow", "SendMessage"] }, ($, e, next) => {
    const call = {
      tool_name: e.tool,
      tool_input: e,
      tool_use_id: e.tool_use_id,
      agent_id: e.agentId,
    };
    return client.hook(toolsOf($, next), { hook_event_name: "PreToolUse", ...call }, () => next(e));
  });

  on("agent.spawn", async ($, event, next) => {
    const tools = toolsOf($, next);
    const reply = await client.raise(tools, "agent.spawn", { event });
    if (reply?.deny) return reply;
    let result: JsonObject = {};
    try {
      return result = next.signal.aborted ? { deny: "Interrupted." } : await next(event);
    } finally {
      await client.raise(tools, "agent.spawn.done", { event, result });
    }
  });
  on("turn.step", async function* ($, event, next) {
    const tools = toolsOf($, next);
    const { stop: answer } = await client.raise(tools, "turn.step", { event }) ?? {};
    if (answer === undefined) {
      const result = yield* next(event);
      const { usage, stopReason, toolUses } = result;
      const summary = { usage, stopReason, calls: (toolUses as unknown[]).length };
      const answered = { event, result: summary, usage: await $.session.usage() };
      await client.raise(tools, "turn.step.done", answered);
      return result;
    }
    if (answer) yield { kind: "text", index: 0, text: answer };
    const ending = { stopReason: "end_turn", usage: null };
    yield { kind: "stop", ...ending };
    return { turnId: event.turnId, index: event.index, answer, toolUses: [], ...ending };
  });
  on("session.compact", async ($, e, next) => {
    const [tools, event] = [toolsOf($, next), { agentId: e.agentId, trigger: e.trigger }];
    await client.raise(tools, "session.compact", { usage: await $.session.usage() });
    const [compaction] = await Promise.allSettled([next(e)]);
    const failed = compaction.status === "rejected";
    if (failed && next.signal.aborted) throw compaction.reason;
    const result = failed ? { messages: e.messages } : compaction.value;
    const { messages } = await client.raise(tools, "session.compact.done", {
      event,
      failed,
      messages: result.messages,
      result: { usage: result.usage },
      usage: await $.session.usage(),
    }) ?? {};
    if (messages) return { ...result, messages };
    if (failed) throw compaction.reason;
    return result;
  });
  on("turn.complete", async ($, e, next) => {
    await client.raise(toolsOf($, next), "turn.complete", {
      event: { agentId: e.agentId, reason: e.reason },
    });
    return next(e);
  });
  on("session.measure", async ($, usage, next) => {
    await client.raise(toolsOf($, next), "session.measure", { usage });
    return next(usage);
  });

  on("tool.call", { tool: "AskUserQuestion" }, (_, e, next) => client.showDialog(e, () => next(e)));
  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => {
    if (client.band === "") return next(e);
    return $.ui.resolve(e).Text({ dimColor: true, children: client.band });
  });
  on("session.start", async ($, e, next) => {
    await $.command.register({
      name: "budget",
      description: "Show, start, raise or end this session's budget",
      argumentHint: "[start 20usd | set +5usd | end]",
      immediate: true,
    });
    return next(e);
  });
  // The output is logged, since a command's own text would reach the model.
  on("command.run", { command: "budget" }, async ($, { args, presentation }, next) => {
    const words = String(args ?? "").match(/"[^"]*"|\S+/g)?.map((word) =>
      word.replace(/^"|"$/g, "")
    );
    const { cwd, env } = await startOf($);
    const { columns = 80 } = (presentation ?? {}) as { columns?: number };
    const COLUMNS = String(columns - LOG_MARGIN);
    const init = { cwd, env: { ...env, COLUMNS, CLAUDE_CODE_SESSION_ID: await $.session.id() } };
    const { stdout, stderr } = await $.process.run([
      await executableOf($),
      "budget",
      ...words ?? ["status"],
    ], init);
    for (const line of `${stdout}${stderr}`.split("\n")) if (line) $.ui.log(line);
    await client.raise(toolsOf($, next), "command.run", {});
    return {};
  });
}
