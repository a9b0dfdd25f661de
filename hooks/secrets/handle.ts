// Stands before the engine, so that it cuts and saves only what has been masked.

import { asText, type JsonObject, messageOf } from "../../lib/json.ts";
import { mapTexts } from "../../lib/secrets/map_texts.ts";
import { handle } from "../engine/handle.ts";
import type { Services } from "../engine/services.ts";
import { realFolder } from "../files.ts";
import { doorOf as claude } from "../hosts/claude/secrets.ts";
import type { Message } from "../hosts/host.ts";
import { versionOf } from "../hosts/mod.ts";
import { doorOf as openclaw } from "../hosts/openclaw/secrets.ts";
import type { Answer } from "../relay/protocol.ts";
import { logFault } from "../store/log.ts";
import type { CallDoor, ContentDoor, DoorOf } from "./doors.ts";
import { hasKey, userKey } from "./key.ts";
import type { Masking, Memory } from "./masking.ts";

type Open = () => Promise<Masking>;

function unmasked(host: string, promptEvent: string): DoorOf {
  const uncovered = `Secrets are NOT masked on ${host}: they reach the model and the transcript.`;
  return ({ payload }) =>
    payload.hook_event_name === promptEvent ? { uncovered: () => uncovered } : undefined;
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
  // A payload with `secrets` is a plugin's own request, and no event for the engine.
  const next = async (message: Message): Promise<Answer> =>
    message.payload.secrets ? { reply: {} } : await handle(message, services);

  return async (message) => {
    const { payload, env, host, pid } = message;
    if (env.HOOKKIT_OFF === "1") return { reply: payload.secrets ? { isOff: true } : {} };
    const call = { session: "", pid, events: [], transcript: asText(payload.transcript_path) };
    const door = DOORS[host](message, () => versionOf(message, call));
    if (door === undefined) return next(message);
    const named = host === "claude" && env.CLAUDE_PROJECT_DIR;
    const project = named || asText(payload.workspace ?? payload.project ?? payload.cwd) || ".";
    const isOn = services.loadConfig(realFolder(project), undefined).config.secrets === "mask";
    // Most calls mask nothing, and are spared loading the rules.
    const open: Open = async () => {
      const { Masking } = await import("./masking.ts");
      return new Masking(project, await userKey(services.store), memory);
    };

    if ("into" in door) {
      return { reply: isOn || hasKey(services.store) ? await restored(door, open, isOn) : {} };
    }
    if (!isOn) return payload.secrets ? { reply: { isOff: true } } : next(message);
    if ("options" in door) return { reply: (await open()).options };
    if ("uncovered" in door) {
      const failed = (error: unknown): string => `Cannot mask secrets: ${messageOf(error)}`;
      const notice = await open().then((masking) => door.uncovered(masking)).catch(failed);
      return withNotice(await next(message), notice, message, services);
    }

    const content = await masked(door, payload[door.field], open, services);
    if (content === payload[door.field]) return { ...await next(message), isClean: true };
    const answer = await next({ ...message, payload: { ...payload, [door.field]: content } });
    return { ...answer, reply: door.replaced(content, answer.reply) };
  };
}

/** What cannot be masked is withheld. */
async function masked(
  door: ContentDoor,
  content: unknown,
  open: Open,
  { store, clock }: Services,
): Promise<unknown> {
  try {
    const masking = await open();
    return masking.mask(door.prepare?.(masking) ?? content);
  } catch (error) {
    logFault(store, clock.now(), "Cannot mask secrets", error);
    const why = `[hookkit] Withheld, since it could not be masked: ${messageOf(error)}`;
    return mapTexts(content, (text) => text && why);
  }
}

async function restored(door: CallDoor, open: Open, isOn: boolean): Promise<JsonObject> {
  if (!door.blanks && !JSON.stringify(door.input).includes("secret:")) return {};
  try {
    const input = (await open()).restore(door, isOn);
    if (input === door.input) return {};
    if (door.restored) return door.restored(input);
    const { INSTEAD } = await import("../../lib/secrets/restore.ts");
    throw new Error(`A placeholder cannot be turned back into its secret here. ${INSTEAD}`);
  } catch (error) {
    return door.refused(`[hookkit] Nothing was done. ${messageOf(error)}`);
  }
}

/** Tells the user once a session what is not covered. */
function withNotice(
  answer: Answer,
  uncovered: string | undefined,
  { payload, relay }: Message,
  { store }: Services,
): Answer {
  const session = payload.session_id ?? payload.session;
  if (!uncovered || !store.markOnce(`${session}\n${uncovered}`)) return answer;
  const after = (lines: unknown): string => `${lines ? `${lines}\n` : ""}hookkit: ${uncovered}`;
  const shown = !relay && { systemMessage: after(answer.reply.systemMessage) };
  return { ...answer, notify: after(answer.notify), reply: { ...answer.reply, ...shown } };
}
