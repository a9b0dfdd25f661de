import type { Config } from "../../lib/config/config.ts";
import type { Action } from "../../lib/event.ts";
import { asObject, isObject, type JsonObject } from "../../lib/json.ts";
import { SESSION, type Session } from "../state/records.ts";

/** The executable's answer to an in-process adapter: what to do now, and how to go on alone. */
export interface Briefing {
  actions: Action[];
  session: Session;
  config: Config;
  attended: boolean;
  feedback: boolean;
  stateFolder: string;
}

/** Throws if the executable could not do its part. */
export function readBriefing(output: string): Briefing {
  const reply = asObject(JSON.parse(output));
  if (!isBriefing(reply)) throw new Error("the executable could not brief it");
  return reply;
}

function isBriefing(reply: JsonObject): reply is JsonObject & Briefing {
  return SESSION.isValid(asObject(reply.session)) && Array.isArray(reply.actions) &&
    isObject(reply.config) && typeof reply.stateFolder === "string";
}
