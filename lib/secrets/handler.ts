import type { WriteHandler } from "../write/pipeline.ts";
import { maskFields } from "./fields.ts";
import type { MaskOptions } from "./mask.ts";

/**
 * Makes a write handler that masks the secrets in a pi or OpenClaw message: in its text, in a tool
 * call's arguments and in a result's details. The message that it was given stays as it is.
 *
 * @example
 * ```ts
 * import { createWritePipeline, secretMasking } from "@hookkit/core";
 * import { assert } from "@std/assert";
 *
 * const password = crypto.randomUUID();
 * const pipeline = createWritePipeline();
 * pipeline.on(secretMasking({ key: "a random key" }));
 * const outcome = pipeline.run({ role: "user", content: `Use postgres://app:${password}@db/app` });
 * assert(!JSON.stringify(outcome).includes(password));
 * ```
 */
export function secretMasking<M, C = unknown>(options: MaskOptions = {}): WriteHandler<M, C> {
  return ({ message }) => {
    const { masked } = maskFields(message, options);
    return masked === message ? undefined : { message: masked };
  };
}
