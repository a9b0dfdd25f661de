// Stands before the engine, so that it cuts and saves only what has been masked.

import { asText, messageOf } from "../../lib/json.ts";
import { mapTexts } from "../../lib/secrets/fields.ts";
import { INSTEAD } from "../../lib/secrets/restore.ts";
import { versionOf } from "../engine/decide.ts";
import { handle } from "../engine/handle.ts";
import type { Services } from "../engine/services.ts";
import { realFolder } from "../files.ts";
import { doorOf as claude } from "../hosts/claude/secrets.ts";
import type { Message } from "../hosts/host.ts";
import { doorOf as openclaw } from "../hosts/openclaw/secrets.ts";
import type { Answer } from "../relay/protocol.ts";
import { logFault } from "../store/log.ts";
import type { Door, DoorOf } from "./doors.ts";
import { userKey } from "./key.ts";
import { Masking, type Memory } from "./masking.ts";

function unmasked(host: string, promptEvent: string): DoorOf {
  const uncovered = `Secrets are NOT masked on ${host}: they reach the model and the transcript.`;
  return ({ payload }) => payload.hook_event_name === promptEvent ? { uncovered } : undefined;
}

const DOORS: Record<Message["host"], DoorOf> = {
  claude,
  openclaw,
  codex: unmasked("Codex", "UserPromptSubmit"),
  gemini: unmasked("Gemini CLI", "BeforeAgent"),
};

/** Makes a `handle` that also keeps secrets. It remembers those that it has masked. */
export function createHandler(services: Services): (message: Message) => Promise<Answer> {
  const memory: Memory = { seen: new Map(), restored: new Map() };
  return async (message) => {
    const { payload, env } = message;
    const door = doorOf(message);
    if (door === undefined) return handle(message, services);
    const named = message.host === "claude" && env.CLAUDE_PROJECT_DIR;
    const project = named || asText(payload.workspace ?? payload.project ?? payload.cwd) || ".";
    const isOn = env.HOOKKIT_OFF !== "1" &&
      services.loadConfig(realFolder(project), undefined).config.secrets === "mask";
    const open = async (): Promise<Masking> =>
      new Masking(project, await userKey(services.store), memory);

    if (isOn) return await passDoor(door, message, open, services);
    return payload.secrets ? { reply: { isOff: true } } : handle(message, services);
  };
}

/** A payload with `secrets` is a plugin's own request, and no event for the engine. */
function doorOf(message: Message): Door | "content" | "options" | undefined {
  const { payload, host, pid } = message;
  if (payload.secrets === "content" || payload.secrets === "options") return payload.secrets;
  const call = { session: "", pid, events: [], transcript: asText(payload.transcript_path) };
  return DOORS[host](message, () => versionOf(message, call));
}

async function passDoor(
  door: Door | "content" | "options",
  message: Message,
  open: () => Promise<Masking>,
  services: Services,
): Promise<Answer> {
  const { payload } = message;
  /** What cannot be masked is withheld. */
  async function masked(content: unknown, read?: (masking: Masking) => unknown): Promise<unknown> {
    try {
      const masking = await open();
      return masking.mask(read?.(masking) ?? content);
    } catch (error) {
      logFault(services.store, services.clock.now(), "Cannot mask secrets", error);
      const why = `[hookkit] Withheld, since it could not be masked: ${messageOf(error)}`;
      return mapTexts(content, (text) => text && why);
    }
  }

  if (door === "options") return { reply: (await open()).options };
  if (door === "content") {
    const content = await masked(payload.content);
    return { reply: content === payload.content ? {} : { content } };
  }
  if ("uncovered" in door) {
    const answer = await handle(message, services);
    const line = door.uncovered && `hookkit: ${door.uncovered}`;
    const session = payload.session_id ?? payload.session;
    if (!line || !services.store.markOnce(`${session}\n${line}`)) return answer;
    const withLine = (lines: unknown): string => lines ? `${lines}\n${line}` : line;
    const shown = !message.relay && { systemMessage: withLine(answer.reply.systemMessage) };
    return { ...answer, notify: withLine(answer.notify), reply: { ...answer.reply, ...shown } };
  }
  if ("into" in door) {
    try {
      const hasPlaceholder = JSON.stringify(door.input).includes("[secret:");
      const input = hasPlaceholder ? (await open()).restore(door) : door.input;
      if (input === door.input) return { reply: {} };
      if (door.restored) return { reply: door.restored(input) };
      throw new Error(`A placeholder cannot be turned back into its secret here. ${INSTEAD}`);
    } catch (error) {
      return { reply: door.refused(`[hookkit] Nothing was done. ${messageOf(error)}`) };
    }
  }
  const original = payload[door.result];
  const result = await masked(original, door.prepare);
  if (result === original) return handle(message, services);
  const answer = await handle(
    { ...message, payload: { ...payload, [door.result]: result } },
    services,
  );
  return { ...answer, reply: door.replaced(result, answer.reply) };
}
