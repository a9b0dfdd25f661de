import type { JsonObject } from "../../lib/json.ts";
import type { Message } from "../hosts/host.ts";
import type { Masking } from "./masking.ts";

/** Something on its way to the model, such as a tool's result. */
export interface ContentDoor {
  /** The payload's field that holds it. */
  field: string;
  /** Makes up for the host's own cuts and saved copies, and gives the content to go on with. */
  prepare?(masking: Masking): unknown;
  /** Adds the masked content to the engine's reply. */
  replaced(masked: unknown, reply: JsonObject): JsonObject;
}

/** A tool's input that may get real values: that of a shell, or of a change to these files. */
export interface CallDoor {
  input: JsonObject;
  into: "posix" | "powershell" | string[];
  /** Finds what the host itself shows in place of a secret, which must not overwrite one. */
  blanks?: RegExp;
  /** Left out where the host cannot be given real values safely. */
  restored?(input: JsonObject): JsonObject;
  refused(why: string): JsonObject;
}

/** What a host's message means for secrets. */
export type Door =
  | ContentDoor
  | CallDoor
  /** A person's prompt, at which they are told what masking misses here. */
  | { uncovered(masking: Masking): string | undefined }
  /** A plugin asks for the key and the known values, to mask by itself. */
  | { options: true };

export type DoorOf = (message: Message, version: () => string | undefined) => Door | undefined;
