import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { deno } from "./deno.ts";
import { compileWithFallback, FALLBACK_DENO } from "./fallback.ts";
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
 * Current Deno caches only the functions that V8 compiles up front, and a hook call ends before the
 * baseline compiler pays for itself. The fallback has no cache, and does without these.
 */
const V8_FLAGS = "--v8-flags=--no-lazy,--no-sparkplug";
const FLAGS = [V8_FLAGS, ...PERMISSIONS];

/** Runs the bundle on the running Deno as that Deno would compile it. */
export const RUN_BUNDLE = [Deno.execPath(), "run", "--no-config", ...FLAGS, BUNDLE];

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

/** Bundles one after another: on a new machine, two at once race to unpack the bundler. */
export async function bundleProgram(output: string): Promise<void> {
  const plugins = `const PLUGIN_SOURCES = ${JSON.stringify(await pluginSources())};\n`;
  await Deno.writeTextFile(output, plugins + await bundle("hooks/main.ts"));
}

/**
 * Compiles a bundle with the running Deno. Without a `target` it is for this machine, and an older
 * Deno steps in if the runtime cannot be downloaded.
 */
export async function compile(
  script: string,
  output: string,
  target?: string,
  flags = FLAGS,
): Promise<void> {
  // The executable keeps its script's address, so that must say nothing of this machine.
  const neutral = await Deno.makeTempDir({ dir: Deno.build.os === "windows" ? undefined : "/tmp" });
  try {
    await Deno.copyFile(script, `${neutral}/hookkit.js`);
    await compileInPlace(`${neutral}/hookkit.js`, output, flags, target);
  } finally {
    await Deno.remove(neutral, { recursive: true });
  }
}

async function compileInPlace(
  script: string,
  output: string,
  flags: string[],
  target?: string,
): Promise<void> {
  const args = ["--no-config", "--no-check", ...flags, "--output", output, script];
  const system = target ?? Deno.build.target;
  try {
    await run([Deno.execPath(), "compile", "--target", system, ...args], { cwd: dirname(script) });
  } catch (error) {
    if (!/denort-.*\.zip/.test(String(error))) throw error;
    const reason = `Deno's runtime for ${system} cannot be downloaded`;
    if (target) throw new Error(`${reason}. ${(error as Error).message}`);
    console.error(`${reason}: compiling with Deno ${FALLBACK_DENO} from conda-forge.`);
    await compileWithFallback(args.filter((arg) => arg !== V8_FLAGS));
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
