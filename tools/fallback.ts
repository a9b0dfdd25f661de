// Compiles with an old Deno, where the current one cannot download its runtime.
import { basename } from "node:path";
import { condaProgram } from "./cache.ts";
import { run } from "./shell.ts";

/** The newest Deno on conda-forge that can be the runtime of what it compiles. */
export const FALLBACK_DENO = "1.41.0";

/** It has no code cache, and compiles at every run: these make that cheaper. */
const CHEAP_COMPILING =
  "--no-ignition-reo,--no-regexp-peephole-optimization,--regexp-tier-up-ticks=50";

/** How the hook's bundle loads the commands. Deno reads a module that is named outright at once. */
export const IMPORT_COMMANDS = 'import(import.meta.resolve("./cli.js"))';

export interface Program {
  script: string;
  /** The file that `IMPORT_COMMANDS` in the script stands for. */
  commands?: string;
  flags: string[];
  v8Flags: string;
}

/**
 * This Deno hashes all of a program's modules at every start. So the commands go at the end of the
 * runtime instead, and this gives the expression that loads them from there.
 */
async function appendCommands(runtime: string, commands: string): Promise<string> {
  const module = await Deno.readTextFile(commands);
  const body = `"use strict";${module.replace(/export\{([\w$]+) as run\};\s*$/, "return{run:$1}")}`;
  const bytes = new TextEncoder().encode(body);
  const { size } = await Deno.stat(runtime);
  await Deno.writeFile(runtime, bytes, { append: true });
  return `((file, bytes) => {
    file.seekSync(${size}, Deno.SeekMode.Start);
    for (let at = 0; at < bytes.length;) at += file.readSync(bytes.subarray(at)) ?? NaN;
    file.close();
    return Function(new TextDecoder().decode(bytes))();
  })(Deno.openSync(Deno.execPath()), new Uint8Array(${bytes.length}))`;
}

export async function compileWithFallback(program: Program, output: string): Promise<void> {
  const old = await condaProgram("deno", FALLBACK_DENO);
  // The script's path ends up in the program, so a random one would make each build differ.
  const work = `${output}.work`;
  await Deno.mkdir(work, { recursive: true });
  try {
    const [runtime, script] = [`${work}/runtime`, `${work}/${basename(program.script)}`];
    await Deno.copyFile(old, runtime);
    const load = program.commands ? await appendCommands(runtime, program.commands) : "";
    const source = await Deno.readTextFile(program.script);
    await Deno.writeTextFile(script, source.replace(IMPORT_COMMANDS, load));
    const flags = [...program.flags, "--unstable-fs", `${program.v8Flags},${CHEAP_COMPILING}`];
    const env = { DENORT_BIN: runtime, DENO_NO_UPDATE_CHECK: "1" };
    await run([old, "compile", ...flags, "--output", output, script], { env });
  } finally {
    await Deno.remove(work, { recursive: true });
  }
}
