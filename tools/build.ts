import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { hashText } from "../lib/hash.ts";
import { deferUnused } from "./defer.ts";
import { deno } from "./deno.ts";
import { compileWithFallback, FALLBACK_DENO, IMPORT_COMMANDS } from "./fallback.ts";
import { rehearseLoading, rehearseTurn } from "./rehearse.ts";
import { ROOT, run, runTask } from "./shell.ts";

export const BUNDLE = `${ROOT}/dist/hookkit.js`;
export const EXECUTABLE = `${ROOT}/dist/hookkit${Deno.build.os === "windows" ? ".exe" : ""}`;

/** All that the executable may do. It has no network permission. */
const PERMISSIONS = [
  "--allow-read",
  "--allow-write",
  "--allow-env",
  "--allow-run",
  "--no-prompt",
];

/**
 * For a short run. All that is not deferred is compiled up front, which is also all that Deno
 * caches, and a process ends before V8's baseline compiler can pay for its start.
 */
const V8_FLAGS = "--v8-flags=--no-lazy,--no-sparkplug";

/** Runs the bundle on the running Deno as that Deno would compile it. */
export const RUN_BUNDLE = [
  Deno.execPath(),
  "run",
  "--no-config",
  ...PERMISSIONS,
  V8_FLAGS,
  BUNDLE,
];

/**
 * Bundles to one ES module. Unminified, it would name this machine's paths. `process` is shadowed,
 * since touching it loads Deno's Node layer.
 */
export async function bundle(entry: string, ...flags: string[]): Promise<string> {
  const command = await deno("bundle", "-q", "--platform=browser", "--minify", ...flags, entry);
  return `const process = undefined;\n${await run(command)}`;
}

async function pluginSources(): Promise<Record<string, string>> {
  const sources: Record<string, string> = {};
  const hosts = `${ROOT}/hooks/hosts`;
  for (const { name } of Deno.readDirSync(hosts)) {
    const entry = `${hosts}/${name}/plugin/module.ts`;
    if (existsSync(entry)) sources[name] = await bundle(entry, "--external=node:*");
  }
  return sources;
}

/** Writes the hook's bundle to `output`, and beside it the one that it loads for other commands. */
export async function bundleProgram(output: string): Promise<void> {
  const [plugins, hook, commands] = await Promise.all([
    pluginSources(),
    bundle("hooks/main.ts", "--external=./cli.ts"),
    bundle("hooks/cli.ts"),
  ]);
  const id = `const BUILD_ID = ${hashText(hook)};\n`;
  const main = id + hook.replace('import("./cli.ts")', IMPORT_COMMANDS);
  const cli = `${id}const PLUGIN_SOURCES = ${JSON.stringify(plugins)};\n${commands}`;
  await Deno.writeTextFile(output, deferUnused(main, await rehearseTurn(main)));
  await Deno.writeTextFile(
    `${dirname(output)}/cli.js`,
    deferUnused(cli, await rehearseLoading(cli)),
  );
}

/**
 * Compiles a bundle with the running Deno. Without a `target` it is for this machine, and an older
 * Deno steps in if the runtime cannot be downloaded.
 */
export async function compile(script: string, output: string, target?: string): Promise<void> {
  const cli = `${dirname(script)}/cli.js`;
  const commands = existsSync(cli) ? cli : undefined;
  const flags = ["--no-config", "--no-check", ...PERMISSIONS];
  const files = [...commands ? ["--include", commands] : [], "--output", output, script];
  const system = target ?? Deno.build.target;
  try {
    await run([Deno.execPath(), "compile", "--target", system, V8_FLAGS, ...flags, ...files]);
  } catch (error) {
    if (!/denort-.*\.zip/.test(String(error))) throw error;
    const reason = `Deno's runtime for ${system} cannot be downloaded`;
    if (target) throw new Error(`${reason}. ${(error as Error).message}`);
    console.error(`${reason}: compiling with Deno ${FALLBACK_DENO} from conda-forge.`);
    await compileWithFallback({ script, commands, flags, v8Flags: V8_FLAGS }, output);
  }
  await Deno.chmod(output, 0o755);
}

export async function build(): Promise<void> {
  await Deno.mkdir(`${ROOT}/dist`, { recursive: true });
  await bundleProgram(BUNDLE);
  await compile(BUNDLE, EXECUTABLE);
}

if (import.meta.main) {
  await runTask(async () => {
    await build();
    console.log(`Built ${EXECUTABLE}`);
  });
}
