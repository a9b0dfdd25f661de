import type { Usage } from "../../lib/budget/usage.ts";
import type { Action, Event } from "../../lib/event.ts";
import type { JsonObject } from "../../lib/json.ts";

/** Looks up an environment variable. */
export type Environment = (name: string) => string | undefined;

/** A worker's transcript. */
export interface WorkerFile {
  agent: string;
  path: string;
}

/** One hook call, in no host's dialect. */
export interface Call {
  session: string;
  /** The folder that the session was started in. */
  project: string;
  /** The lead's transcript. */
  transcript?: string;
  /** A worker's transcript, where the payload names one. */
  worker?: WorkerFile;
  events: Event[];
  /** A person is at the keyboard. Left out, the session's last answer stands, or else true. */
  attended?: boolean;
  /** The id of the host's process, where it gives one. */
  process?: string;
}

/** A model request as a transcript has it. Rows with one `id` describe one request. */
export interface RecordedRequest {
  id?: string;
  /** Epoch milliseconds, if the row says. */
  at?: number;
  usage: Usage;
  model?: string;
  estimated?: boolean;
}

/** How a host records what it spends, in files of one JSON row a line. */
export interface TranscriptFormat {
  /** Matches the beginning of this host's files and no other's. Claude Code's have none. */
  signature?: RegExp;
  /** One of these, of 7 characters or more, is in every row that `request` can use. */
  markers: string[];
  /** `notes` is the format's own, for what it must remember of the file's earlier rows. */
  request(row: JsonObject, notes: JsonObject): RecordedRequest | undefined;
  /** The folder below which a lead's workers write, if they have one to themselves. */
  workersFolder?(transcript: string): string | undefined;
  /** The worker that a file there belongs to, if it is a transcript. */
  workerOf?(fileName: string): string | undefined;
  /** Looks for workers that have no such folder. Too slow to do at each hook call. */
  searchWorkers?(transcript: string): WorkerFile[];
}

/** What a folder under `hosts/` exports from its `mod.ts`. Adapters only translate. */
export interface Host {
  /** Throws if the payload has an event that we know and lacks what that event needs. */
  read(payload: JsonObject, env: Environment): Call | undefined;
  /** Is asked only when there are actions. Every host takes `{}` for none. */
  reply(payload: JsonObject, actions: Action[]): JsonObject;
  /** The version that is running, found without starting a process. */
  version(call: Call, env: Environment): string | undefined;
  transcripts: TranscriptFormat;
  /** The variable in which the host gives the session's id to the agent's shell. */
  sessionVariable?: string;
  /** For a host that gives none: the variable that marks the agent's shell. */
  shellVariable?: string;
}
