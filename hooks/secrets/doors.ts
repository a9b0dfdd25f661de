import type { JsonObject } from "../../lib/json.ts";
import type { Message } from "../hosts/host.ts";
import type { Masking } from "./masking.ts";

/** A tool's input that may get real values: that of a shell, or of a change to these files. */
export interface ToolInput {
  input: JsonObject;
  into: "posix" | "powershell" | string[];
}

/** What a host's message means for secrets. */
export type Door =
  /** A person's prompt, at which they are told what masking misses here. */
  | { uncovered: string | undefined }
  | ToolInput & {
    /** Left out where the host cannot be given real values safely. */
    restored?(input: JsonObject): JsonObject;
    refused(why: string): JsonObject;
  }
  | {
    /** The payload's field that holds a tool's result. */
    result: string;
    /** Masks what the host has saved of the result, and gives the result to go on with. */
    prepare?(masking: Masking): unknown;
    /** Adds the masked result to the engine's reply. */
    replaced(masked: unknown, reply: JsonObject): JsonObject;
  };

export type DoorOf = (message: Message, version: () => string | undefined) => Door | undefined;
