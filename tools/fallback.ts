// Compiles with an old Deno, where the current one cannot download its runtime.
import { dirname } from "node:path";
import { condaProgram } from "./cache.ts";
import { run } from "./shell.ts";

/** The newest Deno on conda-forge that can be the runtime of what it compiles. */
export const FALLBACK_DENO = "1.41.0";

/** `args` are those of `deno compile`, the script last. */
export async function compileWithFallback(args: string[]): Promise<void> {
  const old = await condaProgram("deno", FALLBACK_DENO);
  const env = { DENORT_BIN: old, DENO_NO_UPDATE_CHECK: "1" };
  // File locks are unstable in this version.
  await run([old, "compile", "--unstable-fs", ...args], { env, cwd: dirname(args.at(-1)!) });
}
