import { oneOf, parseValue, readArguments } from "../cli/arguments.ts";
import { writeAll } from "../files.ts";
import { HOST_NAMES } from "../hosts/mod.ts";
import { parsePayload, readToEnd } from "../input.ts";
import { actsOn, PRECEDENCE } from "../install/one_config.ts";
import { LOCK_DEADLINE_MS } from "../store/file_store.ts";
import { createHandler } from "../secrets/handle.ts";
import { logFault } from "../store/log.ts";
import { systemServices } from "../system.ts";

export const help = `Answers one hook call: the payload on stdin, the reply on stdout.
It always exits 0, and logs any fault for hookkit doctor.

Usage: hookkit hook --host ${HOST_NAMES.join("|")} [--scope NAME]

  --scope  Names the config that calls. Where several do, only one of them acts

Example:
  echo '{"hook_event_name":"Stop","session_id":"s1"}' | hookkit hook --host claude`;

export async function run(args: string[]): Promise<number> {
  const services = systemServices();
  let reply = {};
  try {
    const input = readToEnd(Deno.stdin);
    const { values } = readArguments(args, { values: ["host", "scope"] });
    const host = oneOf(HOST_NAMES)(values.host ?? "claude");
    const scope = parseValue("--scope", values.scope, oneOf(PRECEDENCE));
    const message = {
      host,
      payload: parsePayload(input),
      env: Deno.env.toObject(),
      pid: String(Deno.ppid),
    };
    if (actsOn(message, scope)) ({ reply } = await createHandler(services)(message));
  } catch (error) {
    logFault(services.store, Date.now(), "Cannot answer a hook call", error);
  }
  try {
    writeAll(Deno.stdout, new TextEncoder().encode(`${JSON.stringify(reply)}\n`));
  } catch (error) {
    logFault(services.store, Date.now(), "Cannot send a hook's reply", error);
  }
  // A wait for a lock that was given up would keep the process from ending.
  if (performance.now() > LOCK_DEADLINE_MS) Deno.exit(0);
  return 0;
}
