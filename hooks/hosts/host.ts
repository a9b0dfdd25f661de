import type { Usage } from "../../lib/budget/usage.ts";
import type { Action, Event } from "../../lib/event.ts";
import type { Fields } from "../../lib/json.ts";

/** Looks up an environment variable. */
export type Environment = (name: string) => string | undefined;

/** One hook call, in no host's dialect. */
export interface Call {
  session: string;
  /** The folder that the session was started in. */
  project: string;
  /** The lead's transcript. */
  transcript?: string;
  events: Event[];
  /** A person is at the keyboard. */
  attended: boolean;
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
  /** Occurs in every row that `request` can use, so that the others need not be parsed. */
  marker: RegExp;
  request(row: Fields): RecordedRequest | undefined;
  /** The folder below which a lead's workers write. */
  workersFolder(transcript: string): string;
  /** The worker that a file there belongs to, if it is a transcript. */
  workerOf(fileName: string): string | undefined;
}

/** What a folder under `hosts/` exports from its `mod.ts`. Adapters only translate. */
export interface Host {
  /** Throws if the payload has an event that we know and lacks what that event needs. */
  read(payload: Fields, env: Environment): Call | undefined;
  reply(payload: Fields, actions: Action[]): Fields;
  /** The version that is running, found without starting a process. */
  version(call: Call, env: Environment): string | undefined;
  transcripts: TranscriptFormat;
}
