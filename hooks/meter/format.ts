import type { JsonObject } from "../../lib/json.ts";
import type { PlanReading } from "../../lib/spend/plan.ts";
import type { Charge, HostTotal } from "../../lib/spend/spend.ts";

/** A model request as a transcript has it. Rows with one `id` describe one request. */
export interface RecordedRequest extends Charge {
  id?: string;
  /** Epoch milliseconds, if the row says. */
  at?: number;
  /** Whose it is, where that is not the agent that the file belongs to. */
  agent?: string;
  /** Set for a request beside the agent's own loop, and for a guess at one. */
  kind?: "side" | "estimate";
}

/** What a format remembers of a file's earlier rows. Other fields are the format's own. */
export interface Notes extends JsonObject {
  /** The latest total that the host wrote for the file's whole session. */
  hostTotal?: HostTotal;
  /** The latest readings of the plan. */
  plan?: PlanReading[];
}

export interface SubagentFile {
  agent: string;
  path: string;
}

/** How a host records what it spends, in files of one JSON row a line. */
export interface TranscriptFormat {
  /** Matches the beginning of this host's files and no other's. Claude Code's have none. */
  signature?: RegExp;
  /** One of these, of 7 characters or more, is in every row that `requests` can use. */
  markers: string[];
  /** The host also runs agents that raise no event, so their files are looked for at each step of the main one. */
  hasSilentAgents?: boolean;
  /** The requests in one row. It may add to `notes`, which must stay small. */
  requests(row: JsonObject, notes: Notes): RecordedRequest[];
  /** The part of the host's total for a fork that its source spent, where that can be told. */
  inheritedTotal?(transcript: string, forkedAt: number): HostTotal | undefined;
  /** The files of a session's subagents for which `isWanted` holds. It is asked before any is read. */
  subagentFiles(transcript: string, isWanted: (path: string) => boolean): SubagentFile[];
}
