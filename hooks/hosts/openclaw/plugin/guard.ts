// Passes OpenClaw's events to `hookkit serve`, each with the session and agent that raised it.

import { Relay } from "../../../relay/relay.ts";
import { abortRun, type Api, type Hook } from "./api.ts";
import { type Child, pipes } from "./pipes.ts";
import { keepSecrets } from "./secrets.ts";

type JsonObject = Record<string, unknown>;

/** Ahead of other plugins, one of which may block a write that has usage in it. */
const EARLY = { priority: 1_000_000 };
const SPAWN_TOOLS = ["sessions_spawn", "sessions_send"];

/** What some of a run's hooks are not told, and others are. */
interface AgentRun {
  session: unknown;
  agent?: string;
  project?: unknown;
  window?: unknown;
  refusal?: unknown;
  /** Its last response, if that called tools and no result has reached us since. */
  unanswered?: JsonObject;
}

interface Shared {
  relay: Relay<Child>;
  runs: Map<unknown, AgentRun>;
  /** Usage that has not been counted yet. No transcript would make up for it. */
  unsent: JsonObject[];
  fault?: string;
}

// OpenClaw evaluates this module several times in a process, and each copy gets other events.
const everyCopy: typeof globalThis & { hookkitRelay?: Shared } = globalThis;
const shared: Shared = everyCopy.hookkitRelay ??= {
  relay: new Relay(),
  runs: new Map(),
  unsent: [],
};

function keyOf({ sessionKey, sessionId }: JsonObject): unknown {
  return sessionKey ?? sessionId;
}

export function guardSessions(api: Api): void {
  const secrets = keepSecrets(api, (payload) => shared.relay.send(pipes, payload));

  function runOf(context: JsonObject): AgentRun {
    const [{ sessionId, workspaceDir }, sessionKey] = [context, keyOf(context)];
    let run = shared.runs.get(sessionKey);
    if (run === undefined) {
      const entry = api.runtime.agent.session.getSessionEntry({ sessionKey: String(sessionKey) });
      run = entry?.spawnedBy
        ? { session: runAbove(entry), agent: String(sessionKey) }
        : { session: sessionId ?? entry?.sessionId ?? sessionKey };
      shared.runs.set(sessionKey, run);
    }
    if (run.agent === undefined) run.project ??= workspaceDir;
    return run;
  }

  function runAbove({ spawnedBy, sessionId }: JsonObject): unknown {
    const sessionKey = String(spawnedBy);
    return spawnedBy
      ? runAbove(api.runtime.agent.session.getSessionEntry({ sessionKey }) ?? {})
      : sessionId;
  }

  /** A hook that throws would cost the agent its tool call, or the tool's result. */
  async function pass(
    hook: string,
    event: JsonObject,
    context: JsonObject,
    isUsage = false,
  ): Promise<JsonObject> {
    try {
      const payload = { ...event, hook, ...runOf(context), version: api.runtime.version };
      const all = [...shared.unsent.splice(0), payload];
      const answers = all.map((one) =>
        shared.relay.send(pipes, one, shared.fault).then((answer) => {
          if (answer.failed && (isUsage || one !== payload)) shared.unsent.push(one);
          return answer;
        }, (error) => {
          if (isUsage || one !== payload) shared.unsent.push(one);
          throw error;
        })
      );
      const answered = await Promise.all(answers);
      for (const { notify } of answered) if (notify) api.logger.warn(notify);
      if (shared.fault) api.logger.warn("hookkit: Budgets and reminders are holding again.");
      shared.fault = undefined;
      return answered.at(-1)!.reply;
    } catch (error) {
      if (shared.fault !== undefined) return {};
      shared.fault = `The OpenClaw plugin failed: ${error}`;
      const text = `Budgets and reminders are not holding: ${error}. See hookkit doctor.`;
      api.logger.error(`hookkit: ${text}`);
      // In a chat, only the agent can reach the user.
      return { appendContext: `[hookkit] Tell the user this, and go on: ${text}` };
    }
  }

  const endRun: Hook = (_, context) => {
    const { session } = runOf(context);
    const subagents = [...shared.runs.values()].flatMap((run) =>
      run.session === session ? run.agent ?? [] : []
    );
    const ended = pass("agent_end", { subagents }, context);
    shared.runs.delete(keyOf(context));
    return ended.then(() => {});
  };

  api.on("before_prompt_build", async (_, context) => {
    const { trigger, channel, inputProvenance } = context;
    const { appendContext, refusal } = await pass("before_prompt_build", {
      trigger,
      channel,
      inputProvenance,
    }, context);
    runOf(context).refusal = refusal;
    return { appendContext };
  });
  api.on("before_agent_run", (_, context) => {
    const { refusal: message } = runOf(context);
    return message ? { outcome: "block", reason: "budget", message } : { outcome: "pass" };
  });
  api.on("agent_end", endRun);
  api.on("subagent_spawned", async (_, { childSessionKey: sessionKey }) => {
    await pass("subagent_spawned", {}, { sessionKey });
  });
  // A subagent that is killed while it waits for its turn has no `agent_end`.
  api.on(
    "subagent_ended",
    (event, { childSessionKey: sessionKey }) =>
      shared.runs.has(sessionKey) ? endRun(event, { sessionKey }) : undefined,
  );
  api.on("model_call_started", async ({ contextTokenBudget }, context) => {
    const run = runOf(context);
    run.window = contextTokenBudget;
    // Tool calls that fail validation reach no hook, so a loop of them must be ended here.
    const { unanswered } = run;
    if (!unanswered || !(await pass("model_call_started", {}, context)).abort) return;
    // OpenClaw has not waited for us, so this request is already out.
    await Promise.all([
      pass("request_aborted", unanswered, context, true),
      abortRun(String(context.sessionId)),
    ]);
  });
  api.on("before_compaction", async ({ tokenCount }, context) => {
    await pass("before_compaction", { tokenCount }, context, true);
  });
  api.on("before_message_write", ({ message }, context) => {
    const { role, usage, model, stopReason } = message as JsonObject;
    if (role !== "assistant") return;
    // This hook may not return a promise. Later events wait their turn behind the count.
    pass("before_message_write", { usage, model }, context, true);
    const run = shared.runs.get(keyOf(context));
    if (run) run.unanswered = stopReason === "toolUse" ? { usage, model } : undefined;
  }, EARLY);
  api.on("before_tool_call", (event, context) => {
    if (SPAWN_TOOLS.includes(String(event.toolName))) {
      return pass("before_tool_call", event, context);
    }
    return secrets.restore(event, context);
  });
  api.registerAgentToolResultMiddleware(async (event, context) => {
    const run = shared.runs.get(keyOf(context));
    if (run) run.unanswered = undefined;
    const { result = event.result } = await pass("tool_result", {
      ...event,
      workspace: secrets.workspaceOf(context),
    }, context);
    // The engine has masked it, unless it could not be reached.
    return { result: secrets.mask(result, context) };
  }, { runtimes: ["openclaw"] });
  api.on(
    "resolve_exec_env",
    (_, context) => ({ HOOKKIT_OPENCLAW_SESSION: runOf(context).session }),
  );
}
