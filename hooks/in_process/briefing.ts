import type { Config } from "../../lib/config/config.ts";
import type { Action } from "../../lib/event.ts";
import type { Session } from "../state/records.ts";

/** The executable's answer to an in-process adapter: what to do now, and how to go on alone. */
export interface Briefing {
  actions: Action[];
  session: Session;
  config: Config;
  attended: boolean;
  feedback: boolean;
  stateFolder: string;
}
