import { asObject, asText, messageOf } from "../../lib/json.ts";
import { oneOf, parseValue, readArguments, UsageError } from "../cli/arguments.ts";
import { writeAll } from "../files.ts";
import { HOST_NAMES } from "../hosts/mod.ts";
import { parsePayload, readLines } from "../input.ts";
import { type Answer, PROTOCOL } from "../relay/protocol.ts";
import { createHandler } from "../secrets/handle.ts";
import { logFault } from "../store/log.ts";
import { systemServices } from "../system.ts";

export const help = `Answers a plugin's events, one JSON line for each, until its input ends.
The plugins start it themselves.

Usage: hookkit serve --host claude|openclaw

Example:
  echo '{"id":"1","payload":{"hook_event_name":"Stop","session_id":"s1"}}' | hookkit serve`;

/** `--pause` gives a plugin that cannot hold a child something to wait on. */
const PAUSE_MS = 5000;

export async function run(args: string[]): Promise<number> {
  const { values, switches } = readArguments(args, {
    values: ["host", "protocol"],
    switches: ["pause"],
  });
  const host = parseValue("--host", values.host, oneOf(HOST_NAMES)) ?? "claude";
  if (values.protocol && `--protocol=${values.protocol}` !== PROTOCOL) {
    throw new UsageError("the plugin is from another version. Run: hookkit install");
  }
  if (switches.pause) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));

  const services = systemServices();
  const handle = createHandler(services);
  const caller = { host, env: Deno.env.toObject(), pid: String(Deno.ppid) };
  for await (const line of readLines(Deno.stdin)) {
    let answer: Answer;
    try {
      const { id, payload, fault } = parsePayload(line);
      if (fault) logFault(services.store, Date.now(), String(fault));
      const relay = { id: asText(id) ?? crypto.randomUUID() };
      answer = await handle({ ...caller, payload: asObject(payload), relay });
    } catch (error) {
      logFault(services.store, Date.now(), "Cannot read a plugin's message", error);
      answer = { reply: {}, notify: `hookkit: Cannot read an event: ${messageOf(error)}` };
    }
    writeAll(Deno.stdout, new TextEncoder().encode(`${JSON.stringify(answer)}\n`));
  }
  Deno.exit(0);
}
