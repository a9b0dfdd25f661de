import type { JsonObject, Next, Tools } from "./api.ts";
import type { SessionClient } from "./session_client.ts";

export const FAILED = "[hookkit] Withheld, since secrets could not be masked. See hookkit doctor.";

export const UNRESTORED = "[hookkit] Nothing was done, since a placeholder could not be checked.";

/** Without its brackets, which a model may have escaped. */
const PLACEHOLDER = /secret:[a-z]+:[\da-f]{6}/;
const FIXED = ["tool_use", "thinking", "redacted_thinking"];
/** The fields of a row that hold its words. */
const WORDS = ["text", "content", "args"];

/** Has the engine mask what enters the conversation. While masking is off, only prompts ask. */
export class Secrets {
  /** Not known before the engine's first answer. */
  isOn?: boolean;

  constructor(private client: SessionClient) {}

  async #ask(tools: Tools, payload: JsonObject): Promise<JsonObject> {
    try {
      const reply = await this.client.ask(tools, payload);
      this.isOn = !reply.isOff;
      return reply;
    } catch (error) {
      if (this.isOn) throw error;
      // Nothing says that masking is wanted. The next event tells the user that hookkit is down.
      this.isOn = false;
      return {};
    }
  }

  async mask(tools: Tools, event: JsonObject, field: string): Promise<JsonObject> {
    if (this.isOn === false || !event[field]) return event;
    const { content } = await this.#ask(tools, { secrets: "content", content: event[field] });
    return content === undefined ? event : { ...event, [field]: content };
  }

  /** Most rows of a step need no round trip: the host would undo a change, or they are known. */
  async maskRow(tools: Tools, event: JsonObject): Promise<JsonObject> {
    if (this.isOn === false) return event;
    const { content } = event.message as JsonObject;
    const isDone = Array.isArray(content) &&
      content.every((block) => FIXED.includes(block.type) || this.#repeatsCleanResult(block));
    return isDone ? event : await this.mask(tools, event, "message");
  }

  #repeatsCleanResult({ content }: JsonObject): boolean {
    if (typeof content !== "string") return false;
    const { stdout, file } = Object(this.client.cleanResult);
    this.client.cleanResult = undefined;
    return content === stdout || content.replace(/^\d+\t/gm, "") === file?.content;
  }

  /** The configuration may have changed since the last prompt. */
  maskPrompt(tools: Tools, event: JsonObject): Promise<JsonObject> {
    this.isOn ||= undefined;
    return this.mask(tools, event, "text");
  }

  /** The host renders the instructions from their files, if it is given those. */
  async maskContext(tools: Tools, context: JsonObject): Promise<JsonObject> {
    const masked = await this.mask(tools, context, "blocks");
    return masked === context ? context : { blocks: masked.blocks };
  }

  withhold(event: JsonObject, field: string): JsonObject {
    if (!this.isOn) return event;
    const withheld = (name: string, value: unknown): unknown =>
      typeof value === "string" && WORDS.includes(name) ? FAILED : value;
    return { ...event, ...JSON.parse(JSON.stringify({ [field]: event[field] }, withheld)) };
  }

  /** Also while masking is off: a resumed conversation may still have placeholders. */
  async restore(tools: Tools, call: JsonObject, next: Next): Promise<JsonObject> {
    if (!PLACEHOLDER.test(JSON.stringify(call))) return next(call);
    const payload = { secrets: "call", tool_name: call.tool, tool_input: call };
    const { deny, input = call } = await this.client.ask(tools, payload);
    return deny ? { deny } : next(input as JsonObject);
  }
}
