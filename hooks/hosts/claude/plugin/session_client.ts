import { Holds } from "../../../relay/holds.ts";
import type { Answer } from "../../../relay/protocol.ts";
import { Relay } from "../../../relay/relay.ts";
import type { JsonObject, Tools } from "./api.ts";

/**
 * Passes a session's events to the engine. It claims each event only while passing it on, so that
 * if the engine cannot be reached or the plugin is unloaded, the command hooks take the next one.
 */
export class SessionClient {
  /** What is shown above the prompt. */
  band = "";
  /** The latest result of a tool in which the engine found no secret. */
  cleanResult?: unknown;
  #relay = new Relay();
  #holds = new Holds();
  /** The fields of the latest payload that name the session. */
  #session?: JsonObject;
  #claims = 0;
  #fault?: string;

  enter({ session_id, transcript_path }: JsonObject): void {
    if (session_id !== undefined) this.#session = { session_id, transcript_path };
  }

  /** Shows a dialog. One of ours is closed again if a raise from elsewhere ends the wait. */
  showDialog({ questions }: JsonObject, show: () => Promise<JsonObject>): Promise<JsonObject> {
    const moot = this.#holds.whenMoot((questions as JsonObject[] | undefined)?.[0]?.question);
    if (moot === undefined) return show();
    return Promise.race([show(), moot.then(() => ({ deny: "The wait is over." }))]);
  }

  /** Handles the event of a command hook, and adds our reply to that of the other hooks. */
  async hook(
    tools: Tools,
    payload: JsonObject,
    rest: () => Promise<JsonObject>,
  ): Promise<JsonObject> {
    this.enter(payload);
    const reply = await this.raise(tools, String(payload.hook_event_name), payload);
    if (reply === undefined) return rest();
    const others = await this.claiming(tools, rest);
    if (reply.deny) return reply;
    const additionalContext = [others.additionalContext ?? [], reply.additionalContext ?? []]
      .flat();
    // Another hook's replacement may be a redaction, which a cut of the original would undo.
    if (others.updatedMCPToolOutput !== undefined) delete reply.updatedToolOutput;
    return { ...reply, ...others, ...additionalContext.length > 0 && { additionalContext } };
  }

  /** Runs the other hooks of an event, while our own command hook stands down. */
  async claiming(tools: Tools, rest: () => Promise<JsonObject>): Promise<JsonObject> {
    try {
      this.#claims++;
      await tools.claim(String(this.#session?.session_id));
      return await rest();
    } finally {
      if (--this.#claims === 0) await tools.claim(undefined);
    }
  }

  /** Gives the engine's reply once any hold is over, or `undefined` if there is none to be had. */
  async raise(tools: Tools, name: string, fields: JsonObject): Promise<JsonObject | undefined> {
    try {
      this.#session ??= { session_id: await tools.sessionId() };
      const send = (name: string, fields: JsonObject): Promise<Answer> =>
        this.#send(tools, { ...this.#session, ...fields, hook_event_name: name });
      const { reply } = await this.#holds.waitOut(
        tools,
        () => send(name, fields),
        (choice) => send("ui.ask", { choice }),
      );
      this.#fault = undefined;
      return reply;
    } catch (error) {
      if (tools.signal.aborted) return undefined;
      if (this.#fault === undefined) tools.log(`The command hooks take over for now: ${error}`);
      this.#fault = `The Claude Code plugin could not reach hookkit: ${error}`;
    }
  }

  /** Asks about something that is no event. Rejects if the engine cannot be reached. */
  async ask(tools: Tools, payload: JsonObject): Promise<JsonObject> {
    const { reply, notify } = await this.#relay.send(tools, payload);
    if (notify) throw new Error(notify);
    return reply;
  }

  async #send(tools: Tools, payload: JsonObject): Promise<Answer> {
    const answer = await this.#relay.send(tools, payload, this.#fault);
    if (answer.isClean) this.cleanResult = payload.tool_response;
    for (const line of answer.notify?.split("\n") ?? []) tools.log(line);
    const band = answer.band?.join("\n") ?? "";
    if (band !== this.band) {
      this.band = band;
      tools.redraw();
    }
    // A spawn that the engine still keeps in line, and nobody here waits for, would block the rest.
    for (const key of this.#holds.wake(answer)) {
      await this.#send(tools, {
        ...this.#session,
        hook_event_name: "agent.spawn.done",
        event: { key },
      });
    }
    return answer;
  }
}
