// No timer fires in a handler that never yields, and a host that gives up on a hook lets the call
// through. So only another process can make a guard fail closed. One also keeps prints
// from the reply where process.ts cannot.
import type { Decision } from "../../lib/core/decision.ts";
import { DEFAULT_TIMEOUT_S } from "../../lib/own/handlers.ts";
import type { Hook } from "../../lib/own/types.ts";
import { isCompiled } from "./process.ts";

/** The child's own timer comes first, and its start is not the handler's time. */
const START_S = 2;

/** Has a copy of this program decide. Throws if that dies, or does not answer in time. */
export async function askChild(hook: Hook, host: string, input: string): Promise<Decision> {
  const { timeout = DEFAULT_TIMEOUT_S } = hook;
  const script = isCompiled() ? [] : ["run", "--allow-all", Deno.mainModule];
  const child = new Deno.Command(Deno.execPath(), {
    args: [...script, "hook", "--supervised", "--host", host],
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const late = new Promise<never>((_, reject) =>
    setTimeout(() => {
      reject(new Error(`no answer in ${timeout} s`));
      child.kill("SIGKILL");
    }, (timeout + START_S) * 1000)
  );
  const sent = new Blob([input]).stream().pipeTo(child.stdin);
  // A child may end without reading; its exit code then tells more than the broken pipe.
  const [{ code, stdout }] = await Promise.race([
    Promise.all([child.output(), Promise.allSettled([sent])]),
    late,
  ]);
  if (code !== 0) throw new Error(`its process ended with code ${code}`);
  return JSON.parse(new TextDecoder().decode(stdout).trimEnd().split("\n").at(-1)!);
}
