import { createPairing } from "./pairs.ts";
import type { WriteHandler } from "./pipeline.ts";

/**
 * Makes a handler that blocks every write while `isOn` says so. A tool call that spans a switch
 * leaves no orphan: its result is dropped with it, or stored as a stand-in without its content.
 *
 * @example
 * ```ts
 * import { createWritePipeline, privateMode } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * let isPrivate = true;
 * const pipeline = createWritePipeline();
 * pipeline.on(privateMode(() => isPrivate), { priority: 100 });
 * assertEquals(pipeline.run({ role: "user", content: "my diagnosis" }).block, true);
 * isPrivate = false;
 * assertEquals(pipeline.run({ role: "user", content: "back to work" }).block, false);
 * ```
 */
export function privateMode<M, C = unknown>(isOn: (context: C) => boolean): WriteHandler<M, C> {
  const pair = createPairing<M>();
  return ({ message }, context) => {
    const stored = pair(message, isOn(context) ? undefined : message);
    if (stored === undefined) return { block: true };
    return stored === message ? undefined : { message: stored };
  };
}
