import { asList, asObject } from "../json.ts";

const NOT_STORED = "[This result was not stored.]";

function callsIn(message: unknown): unknown[] {
  return asList(asObject(message).content).map(asObject)
    .filter((block) => block.type === "toolCall").map((block) => block.id);
}

/** Given a message and what is allowed of it, gives what to store; `undefined` means nothing. */
export type Pairing<M> = (offered: M, allowed: M | undefined) => M | undefined;

/**
 * Keeps tool calls and results in pairs, since a provider refuses one without the other. The result
 * of a blocked call is dropped, and a stored call whose result is blocked gets an empty stand-in.
 */
export function createPairing<M>(): Pairing<M> {
  const awaitingResult = new Set<unknown>();
  // Never cleared by a result: a host may offer a second, made-up one.
  const blocked = new Set<unknown>();
  return (offered, allowed) => {
    const { role, toolCallId, toolName, timestamp } = asObject(offered);
    if (role !== "toolResult") {
      for (const id of callsIn(offered)) blocked.add(id);
      for (const id of callsIn(allowed)) {
        blocked.delete(id);
        awaitingResult.add(id);
      }
      return allowed;
    }
    if (blocked.has(toolCallId)) return undefined;
    if (!awaitingResult.delete(toolCallId) || allowed !== undefined) return allowed;
    const content = [{ type: "text", text: NOT_STORED }];
    return { role, toolCallId, toolName, content, isError: false, timestamp } as M;
  };
}
