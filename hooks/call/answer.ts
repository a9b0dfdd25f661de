import type { HostName } from "../../lib/features.ts";
import { isObject, type JsonObject, messageOf } from "../../lib/json.ts";
import { refuseDeepNesting } from "../../lib/nesting.ts";
import { writeAll } from "../files.ts";
import { variable } from "../folders.ts";
import { HOSTS } from "../hosts/mod.ts";
import { logFault } from "../state/faults.ts";
import { handleCall } from "./handle.ts";

const MAX_PAYLOAD_BYTES = 256 << 20;

/** Reads a payload and prints a reply, whatever fails, `hostName` included. */
export function answerCall(hostName: () => HostName): void {
  // A missing file is an everyday error here, and its stack costs more than the read.
  Object.assign(Error, { stackTraceLimit: 0 });
  let reply: object = {};
  try {
    reply = answer(hostName);
  } catch (error) {
    logFault(`Cannot answer a hook call: ${messageOf(error)}`);
  }
  try {
    writeAll(Deno.stdout, new TextEncoder().encode(`${JSON.stringify(reply)}\n`));
  } catch (error) {
    logFault(`Cannot send a hook's reply: ${messageOf(error)}`);
  }
}

function answer(hostName: () => HostName): object {
  const source = readInput();
  if (variable("HOOKKIT_OFF") === "1") return {};
  const name = hostName();
  const host = HOSTS[name];
  const payload = parsePayload(source);
  const call = host.read(payload, variable);
  if (call === undefined) return {};

  // An in-process adapter sends its rare events here, and gets the whole outcome.
  const metering = Deno.env.get("HOOKKIT_METERING");
  if (metering !== undefined) return handleCall({ name, host, call, metering });
  const isBoundary = call.events.some(({ kind }) => kind.startsWith("session-"));
  if (variable("HOOKKIT_IN_PROCESS") === call.session && !isBoundary) return {};
  const { actions } = handleCall({ name, host, call });
  return actions.length > 0 ? host.reply(payload, actions) : {};
}

function readInput(): string {
  let buffer = new Uint8Array(1 << 16);
  let size = 0;
  for (let count; (count = Deno.stdin.readSync(buffer.subarray(size))) !== null;) {
    size += count;
    if (size > MAX_PAYLOAD_BYTES) throw new RangeError("the payload is larger than 256 MB");
    if (size < buffer.length) continue;
    const larger = new Uint8Array(Math.min(16 * size + 1, MAX_PAYLOAD_BYTES + 1));
    larger.set(buffer);
    buffer = larger;
  }
  return new TextDecoder().decode(buffer.subarray(0, size));
}

function parsePayload(source: string): JsonObject {
  refuseDeepNesting(source);
  let payload: unknown;
  try {
    payload = JSON.parse(source);
  } catch {
    // The parser's own message quotes the payload, which may hold a secret.
    throw new SyntaxError(`the payload is not JSON (${source.length} characters)`);
  }
  if (!isObject(payload)) throw new TypeError("the payload is not a JSON object");
  return payload;
}
