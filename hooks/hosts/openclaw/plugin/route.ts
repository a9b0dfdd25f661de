import { costOf, NO_USAGE, type Usage } from "../../../../lib/budget/usage.ts";
import { type Action, MAIN, textOf } from "../../../../lib/event.ts";
import { asCount, asObject, asText, type JsonObject, messageOf } from "../../../../lib/json.ts";
import { textsOf, withTexts } from "../../../../lib/truncate/content.ts";
import { CLIPPED_NOTE, wasClipped } from "../result.ts";
import type { Api, Hook } from "./api.ts";
import { isSeated, leave, type Seat, seatOf } from "./seats.ts";
import type { Spent } from "./watch.ts";

/** Ahead of other plugins, one of which may block a write that has usage in it. */
const EARLY = { priority: 1_000_000 };

/** Translates OpenClaw's hooks for the budget, the sentinels and truncation. */
export function guardSessions(api: Api): void {
  /** A hook that throws would cost the agent its tool call, or the tool's result. */
  const seated =
    (work: (seat: Seat, event: JsonObject, context: JsonObject) => unknown): Hook =>
    async (event, context) => {
      try {
        return await work(seatOf(api, context), event, context);
      } catch (error) {
        api.logger.error(`hookkit: Cannot guard this event: ${messageOf(error)}`);
      }
    };

  async function raise(seat: Seat, event: JsonObject, spend?: Spent): Promise<Action[]> {
    const actions = await seat.watch.handle(api, { ...event, agent: seat.agent }, spend);
    const [note, news] = [textOf(actions, "tell-agent"), textOf(actions, "tell-user")];
    if (note) seat.notes.push(note);
    if (news) api.logger.warn(news);
    return actions;
  }

  async function startWorker(seat: Seat): Promise<void> {
    if (seat.agent === MAIN || seat.watch.workers.has(seat.agent)) return;
    seat.watch.workers.add(seat.agent);
    await raise(seat, { hook: "subagent_spawned" });
  }

  async function beginRun(seat: Seat, _: JsonObject, context: JsonObject): Promise<JsonObject> {
    const { trigger, channel, inputProvenance } = context;
    const prompt = { hook: "before_prompt_build", trigger, channel, inputProvenance };
    await startWorker(seat);
    await raise(seat, seat.agent === MAIN ? prompt : {});
    return { appendContext: seat.notes.splice(0).join("\n") || undefined };
  }

  function endRun(seat: Seat): Promise<void> {
    seat.watch.workers.delete(seat.agent);
    return leave(seat, raise(seat, { hook: "agent_end", workers: [...seat.watch.workers] }));
  }

  function meter(seat: Seat, { message }: JsonObject): Promise<unknown> {
    seat.isStopped = undefined;
    const [usage, model] = [usageOf(message), asText(asObject(message).model)];
    return raise(seat, {}, { agent: seat.agent, usage, model });
  }

  /** Compaction reports no usage, but it reads the whole context. It can come between runs. */
  function estimate(event: JsonObject, context: JsonObject): unknown {
    const isInRun = isSeated(context.sessionKey);
    const usage = { ...NO_USAGE, input: asCount(event.tokenCount) };
    return seated((seat) => {
      const counted = raise(seat, {}, { agent: seat.agent, usage, kind: "estimate" });
      return isInRun ? counted : leave(seat, counted);
    })(event, context);
  }

  async function dispatch(seat: Seat): Promise<JsonObject | undefined> {
    const blockReason = textOf(await raise(seat, { hook: "sessions_spawn" }), "refuse-dispatch");
    return blockReason ? { block: true, blockReason } : undefined;
  }

  async function mustStop(seat: Seat): Promise<boolean> {
    const reason = textOf(await raise(seat, { hook: "step" }), "stop-agent");
    if (reason === undefined) return false;
    api.logger.warn(reason);
    seat.notes.push(reason);
    return true;
  }

  async function passResult(seat: Seat, event: JsonObject): Promise<JsonObject> {
    const result = asObject(event.result);
    const actions = await raise(seat, { ...event, hook: "tool_result", window: seat.window });
    // No hook follows a whole batch, so its first result stands for it.
    seat.isStopped ??= mustStop(seat);
    const ending = await seat.isStopped && { terminate: true };
    const cut = actions.find((action) => action.kind === "replace-result");
    const notes = [...wasClipped(result) ? [CLIPPED_NOTE] : [], ...seat.notes.splice(0)];
    const content = [
      withTexts(result.content, cut?.texts ?? textsOf(result.content)),
      notes.map((text) => ({ type: "text", text })),
    ].flat();
    return { result: { ...result, content, ...ending } };
  }

  api.on("before_prompt_build", seated(beginRun));
  api.on("agent_end", seated(endRun));
  api.on(
    "subagent_spawned",
    (event, { childSessionKey: sessionKey }) => seated(startWorker)(event, { sessionKey }),
  );
  // A subagent that is killed while it waits for its turn has no `agent_end`.
  api.on(
    "subagent_ended",
    (event, { childSessionKey: sessionKey }) =>
      isSeated(sessionKey) && seated(endRun)(event, { sessionKey }),
  );
  api.on("before_compaction", estimate);
  api.on("model_call_started", seated((seat, event) => seat.window = event.contextTokenBudget));
  api.on("before_message_write", (event, context) => {
    // This hook may not return a promise. Later events wait their turn behind the count.
    if (costOf(usageOf(event.message)) > 0) seated(meter)(event, context);
  }, EARLY);
  api.on(
    "before_tool_call",
    (event, context) =>
      event.toolName === "sessions_spawn" ? seated(dispatch)(event, context) : undefined,
  );
  api.registerAgentToolResultMiddleware(seated(passResult), { runtimes: ["openclaw"] });
  api.on(
    "resolve_exec_env",
    seated(({ watch }) => ({ HOOKKIT_OPENCLAW_SESSION: watch.session })),
  );
}

function usageOf(message: unknown): Usage {
  const { role, usage } = asObject(message);
  const { input, output, cacheRead, cacheWrite } = role === "assistant"
    ? asObject(usage)
    : NO_USAGE;
  return {
    input: asCount(input),
    output: asCount(output),
    cacheRead: asCount(cacheRead),
    cacheWrite: asCount(cacheWrite),
  };
}
