import type { BudgetContext } from "../../lib/budget/status.ts";
import type { Decision } from "../../lib/core/decision.ts";
import type { Event } from "../../lib/core/event.ts";
import type { HostName } from "../../lib/core/features.ts";
import type { JsonObject } from "../../lib/json.ts";
import type { PlanReading } from "../../lib/spend/plan.ts";
import type { Spend } from "../../lib/spend/spend.ts";
import type { SubagentFile, TranscriptFormat } from "../meter/format.ts";

/** One call of a host, with all that the engine needs to know of the process that got it. */
export interface Message {
  host: HostName;
  payload: JsonObject;
  /** It may hold keys, so it is never stored or logged. */
  env: Record<string, string | undefined>;
  /** The process that started ours. */
  pid: string;
  /** Set when a plugin sent it. A message that is sent again has the same id. */
  relay?: { id: string };
  /** It is for a hook of the user's own, which sees every tool call and stands down for nobody. */
  own?: boolean;
}

/** A message in no host's dialect. */
export interface Call {
  session: string;
  /** The host's process. */
  pid: string;
  events: Event[];
  /** The folder that the session was started in. */
  project?: string;
  /** The main agent's transcript, and a subagent's where the payload names one. */
  transcript?: string;
  subagent?: SubagentFile;
  /** A person is at the keyboard. Left out, the last answer stands, or else false. */
  attended?: boolean;
  /** The process is done with this session. */
  leaves?: boolean;
  /** The process can have other sessions open at the same time. */
  sharesProcess?: boolean;
  hasOldPlugin?: boolean;
  /** What this way of calling can do. */
  route?: Pick<BudgetContext, "gatesRequests" | "canHold" | "command">;

  /** From here on, the plugin reports every request as `spend`. */
  meters?: boolean;
  spend?: Omit<Spend, "at">;
  /** The host's own dollars for the whole session. */
  usd?: number;
  /** Whether readings of the plan can come this way, and any that have. */
  givesPlan?: boolean;
  plan?: PlanReading[];
}

/** What a folder under `hosts/` exports from its `mod.ts`. Adapters only translate. */
export interface Host {
  /**
   * Gives `undefined` for a call that needs no answer, and a `stranger` for one from another
   * program. Throws if the payload has an event that we know and lacks what that event needs.
   */
  read(message: Message): Call | { stranger: string } | undefined;
  /** Never says "allow": that would skip the user's permission prompt. */
  reply(message: Message, decision: Decision): JsonObject;
  /** The version that is running, found without starting a process. */
  version(message: Message, call: Call): string | undefined;
  transcripts?: TranscriptFormat;
  /** The variable in which the host gives the session's id to the agent's shell. */
  sessionVariable?: string;
  /** For a host that gives none: the variable that marks the agent's shell. */
  shellVariable?: string;
}
