// What a plugin and `hookkit serve` say to each other, one JSON object a line.

/** It stands in each plugin's text, so that one which speaks another can be told. */
export const PROTOCOL = "--protocol=1";

export function serveArguments(host: string): string[] {
  return ["serve", PROTOCOL, "--host", host];
}

export interface Request {
  id: string;
  payload: Record<string, unknown>;
  /** Why the engine could not be reached before, for `doctor`. */
  fault?: string;
}

export interface Answer {
  /** In the host's own words. */
  reply: Record<string, unknown>;
  /** Lines for the user. */
  notify?: string;
  /** The event must wait, and be sent again once this key is in an answer's `wake`. */
  hold?: string;
  wake?: string[];
  /** What to ask the user meanwhile. */
  ask?: { text: string; options: string[] };
  /** The lines to show beside the prompt. */
  band?: string[];
  /** The tool's result was searched for secrets, and had none. */
  isClean?: boolean;
  /** The message was not counted, and is worth sending again. */
  failed?: boolean;
}
