import { statusLine } from "../../../../lib/budget/notes.ts";
import { costOf } from "../../../../lib/budget/usage.ts";
import { type Action, type Event, MAIN, textOf } from "../../../../lib/event.ts";
import { gateFor } from "../../../../lib/features.ts";
import { asObject, asText, type JsonObject, messageOf } from "../../../../lib/json.ts";
import { textsOf } from "../../../../lib/truncate/content.ts";
import { Guard } from "../../../in_process/guard.ts";
import type { Port } from "../../../in_process/port.ts";
import { read } from "../payload.ts";
import { usageOf } from "../transcript.ts";
import type { Tools } from "./api.ts";
import { reply } from "./reply.ts";

const TASK_CHARS = 120;
/** Only command hooks are given these. Any that a process of ours would get are an outer claude's. */
const NOT_OURS = { CLAUDE_PID: "", CLAUDE_CODE_SESSION_ATTENDED: "", CLAUDE_CODE_ENTRYPOINT: "" };

type Rest = () => Promise<JsonObject>;

/**
 * Translates the host's in-process events for a guard. It claims each event only while passing it
 * on, so that if the module fails or is unloaded, the command hooks take the very next one.
 */
export class Route {
  #guard?: Guard;
  #isDown = false;
  /** What a command hook would find in its environment. */
  #known: Record<string, string> = {};
  /** The fields of the latest payload that name the session. */
  #session: JsonObject = {};
  #claims = 0;
  #hasSeenRequest = false;
  #status?: string;
  #tasks = new Map<string, string>();

  /** Takes the session over once its command hook has linked it to any earlier one. */
  async sessionStart(tools: Tools, payload: JsonObject, rest: Rest): Promise<JsonObject> {
    const others = await rest();
    await this.#decide(tools, payload);
    return others;
  }

  async hook(tools: Tools, payload: JsonObject, rest: Rest): Promise<JsonObject> {
    const actions = await this.#decide(tools, payload);
    if (actions === undefined) return rest();
    try {
      this.#claims++;
      await this.#attempt(tools, () => tools.claim(asText(payload.session_id)));
      const others = await rest();
      return this.#isDown ? others : reply(payload, actions, others);
    } finally {
      if (--this.#claims === 0) await this.#attempt(tools, () => tools.claim(undefined));
    }
  }

  /** This one event comes as the tool's input, and not as a command hook's payload. */
  dispatch(tools: Tools, input: JsonObject, rest: Rest): Promise<JsonObject> {
    const named = { hook_event_name: "PreToolUse", tool_name: input.tool, agent_id: input.agentId };
    return this.hook(tools, { ...this.#session, ...named, tool_input: input }, rest);
  }

  /** The text that ends an agent whose request may not be sent. */
  async admit(tools: Tools, step: JsonObject): Promise<string | undefined> {
    this.#hasSeenRequest = true;
    const agent = asText(step.agentId) ?? MAIN;
    const actions = await this.#raise(tools, [{ kind: "request", agent }]);
    const [refusal, task] = [textOf(actions, "stop-agent"), this.#tasks.get(agent)];
    if (refusal && task) this.#guard?.nameTask(this.#port(tools), agent, task);
    return refusal;
  }

  async meter(
    tools: Tools,
    event: JsonObject,
    result: JsonObject,
    kind: "turn" | "side",
  ): Promise<JsonObject> {
    // No step comes before a compaction to notice a budget that has just begun.
    if (kind === "side") await this.#raise(tools, []);
    if (this.#guard?.session === undefined) return result;
    await this.#attempt(tools, () => {
      if (kind === "turn" && result.usage === undefined) throw new Error("a step has no usage");
      const [usage, model] = [usageOf(result.usage), asText(asObject(result.usage).model)];
      const agent = asText(event.agentId) ?? MAIN;
      if (costOf(usage) > 0) this.#guard?.record(this.#port(tools), { agent, usage, model, kind });
    });
    return result;
  }

  /** Every run ends here, also one that was interrupted and raises no stop. */
  async complete(tools: Tools, turn: JsonObject): Promise<void> {
    const agent = asText(turn.agentId);
    if (agent === undefined) return await this.#attempt(tools, () => this.#guard?.flush());
    this.#tasks.delete(agent);
    await this.#raise(tools, [{ kind: "worker-stop", agent, type: "", continued: true }]);
  }

  noteTask(row: JsonObject): void {
    const agent = asText(row.agentId);
    if (agent === undefined || this.#tasks.has(agent)) return;
    const text = textsOf(asObject(row.message).content).join(" ").replace(/\s+/g, " ")
      .replace(/^\[Workflow harness.*?text follows:/, "").trim();
    // Workers' prompts often differ only at one end.
    const ends = `${text.slice(0, TASK_CHARS / 2)}…${text.slice(-TASK_CHARS / 2)}`;
    this.#tasks.set(agent, (text.length > TASK_CHARS ? ends : text).toWellFormed());
  }

  /** `/budget`. The output is logged, since a command's own text would reach the model. */
  async command(tools: Tools, { args }: JsonObject): Promise<JsonObject> {
    const words = asText(args)?.match(/"[^"]*"|\S+/g)?.map((word) => word.replace(/^"|"$/g, ""));
    await this.#attempt(tools, () => this.#guard?.flush());
    const env = { CLAUDE_CODE_SESSION_ID: asText(this.#session.session_id) ?? "" };
    const { stdout, stderr } = await tools.run(["budget", ...words ?? ["status"]], { env });
    for (const line of `${stdout}${stderr}`.split("\n")) if (line) tools.log(line);
    await this.#raise(tools, []);
    return {};
  }

  /** Gives `undefined` if the command hooks must take this event. */
  #decide(tools: Tools, payload: JsonObject): Promise<Action[] | undefined> {
    const { session_id, transcript_path, cwd } = payload;
    this.#session = { session_id, transcript_path, cwd };
    return this.#attempt(tools, async () => {
      if (this.#guard === undefined) await this.#begin(tools);
      if (this.#guard === undefined) return undefined;
      const attended = this.#guard.attended ? "1" : "0";
      const env: Record<string, string> = {
        ...this.#known,
        CLAUDE_CODE_SESSION_ATTENDED: attended,
      };
      const call = read(payload, (name) => env[name]);
      if (call === undefined) throw new Error("an event has no session_id");
      const kind = call.events[0]?.kind;
      if (kind === "step" && !this.#hasSeenRequest) throw new Error("no request was seen");
      const actions = await this.#handle(tools, call.session, call.events, payload);
      if (kind === "stop" || kind === "session-end") await this.#guard.flush();
      return actions;
    });
  }

  async #begin(tools: Tools): Promise<void> {
    const [version, project, isOff] = await Promise.all([
      tools.version(),
      tools.project(),
      tools.isOff(),
    ]);
    this.#known = { HOOKKIT_HOST_VERSION: version, CLAUDE_PROJECT_DIR: project };
    this.#isDown = isOff;
    if (!isOff) this.#guard ??= new Guard(gateFor("claude", () => version), true);
  }

  /** Handles events that no command hook has, in the session that is under way. */
  async #raise(tools: Tools, events: Event[]): Promise<Action[]> {
    const session = this.#guard?.session;
    if (session === undefined) return [];
    return await this.#attempt(tools, () => this.#handle(tools, session, events)) ?? [];
  }

  async #handle(
    tools: Tools,
    session: string,
    events: Event[],
    payload?: JsonObject,
  ): Promise<Action[]> {
    const actions = await this.#guard!.handle(this.#port(tools, payload), session, events);
    for (const line of textOf(actions, "tell-user")?.split("\n") ?? []) tools.log(line);
    const standing = this.#guard!.standing();
    const status = standing && standing.state !== "ok" ? statusLine(standing) : undefined;
    if (status !== this.#status) tools.status(this.#status = status);
    return actions;
  }

  #port(tools: Tools, payload?: JsonObject): Port {
    const session = this.#session;
    const known = { ...this.#known, ...NOT_OURS };
    return {
      read: tools.read,
      write: tools.write,
      async ask(metering, withEvent) {
        const stdin = JSON.stringify(withEvent ? payload : session);
        const env = { ...known, HOOKKIT_METERING: metering };
        return (await tools.run(["hook", "--host", "claude"], { stdin, env })).stdout;
      },
    };
  }

  /** After any fault the module stands down for good, and the command hooks log why. */
  async #attempt<T>(tools: Tools, work: () => T | Promise<T>): Promise<T | undefined> {
    if (this.#isDown) return undefined;
    try {
      return await work();
    } catch (error) {
      this.#isDown = true;
      tools.status(undefined);
      await tools.claim(undefined);
      await tools.reportFault(`The in-process module stood down: ${messageOf(error)}`);
    }
  }
}
