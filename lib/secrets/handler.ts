import { isObject } from "../json.ts";
import type { WriteHandler } from "../write/pipeline.ts";
import { type MaskOptions, maskSecrets } from "./mask.ts";
import { kindOfName } from "./names.ts";
import { placeholderOf } from "./placeholder.ts";
import { isSecretValue } from "./values.ts";

/** Ids and signatures, which a provider needs back exactly as it gave them. */
const OPAQUE = /^(?:id|toolCallId|responseId|(?:text|thinking|thought)Signature)$/;

function maskField(name: string, text: string, options: MaskOptions): string {
  const masked = maskSecrets(text, options).text;
  const kind = masked.includes("[secret:") ? undefined : kindOfName(name);
  const isSecret = kind !== undefined && isSecretValue(kind, text, "quoted");
  return isSecret ? placeholderOf(text, options.key ?? "") : masked;
}

/** A copy with every string masked. What holds no secret is not copied. */
function maskValue(name: string, value: unknown, options: MaskOptions): unknown {
  if (typeof value === "string") return maskField(name, value, options);
  if (Array.isArray(value)) {
    const items = value.map((item) => maskValue(name, item, options));
    return items.every((item, at) => item === value[at]) ? value : items;
  }
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  const isMessagePart = "role" in value || "type" in value;
  const fields = Object.entries(value).map(([field, item]): [string, unknown] => {
    const isKept = isMessagePart && OPAQUE.test(field) ||
      field === "data" && value.type === "image";
    return [field, isKept ? item : maskValue(field, item, options)];
  });
  return fields.every(([field, item]) => item === value[field])
    ? value
    : Object.fromEntries(fields);
}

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
    const masked = maskValue("", message, options) as M;
    return masked === message ? undefined : { message: masked };
  };
}
