import { answerCall } from "../call/answer.ts";
import { oneOf, readArguments } from "../cli/arguments.ts";
import { HOST_NAMES } from "../hosts/mod.ts";

export const help = `Answers one hook call: the payload on stdin, the reply on stdout.
It always exits 0, and logs any fault for hookkit doctor.

Usage: hookkit hook --host ${HOST_NAMES.join("|")}

Example:
  echo '{"hook_event_name":"Stop","session_id":"s1"}' | hookkit hook --host claude`;

export function run(args: string[]): number {
  answerCall(() =>
    oneOf(HOST_NAMES)(readArguments(args, { values: ["host"] }).values.host ?? "claude")
  );
  return 0;
}
