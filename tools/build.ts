import { existsSync } from "node:fs";
import { condaProgram } from "./cache.ts";
import { deno } from "./deno.ts";
import { ROOT, run, runTask } from "./shell.ts";

export const BUNDLE = `${ROOT}/dist/hookkit.js`;
export const EXECUTABLE = `${ROOT}/dist/hookkit${Deno.build.os === "windows" ? ".exe" : ""}`;

/** All that the executable may do. It has no network permission. */
export const PERMISSIONS = [
  "--allow-read",
  "--allow-write",
  "--allow-env",
  "--allow-run",
  "--no-prompt",
];

/** The newest Deno on conda-forge that can be the runtime of what it compiles. */
const FALLBACK_DENO = "1.41.0";

/** Bundles to one ES module. `process` is shadowed, since touching it loads Deno's Node layer. */
export async function bundle(entry: string, ...flags: string[]): Promise<string> {
  const command = await deno("bundle", "-q", "--platform=browser", ...flags, entry);
  return `const process = undefined;\n${await run(command)}`;
}

/** Not minified: a host may scan a plugin's source to learn what it hooks. */
async function pluginSources(): Promise<Record<string, string>> {
  const sources: Record<string, string> = {};
  const hosts = `${ROOT}/hooks/hosts`;
  for (const { name } of existsSync(hosts) ? Deno.readDirSync(hosts) : []) {
    const entry = `${hosts}/${name}/plugin/module.ts`;
    if (existsSync(entry)) sources[name] = await bundle(entry, "--external=node:*");
  }
  return sources;
}

export async function bundleProgram(output: string): Promise<void> {
  const [plugins, program] = await Promise.all([
    pluginSources(),
    bundle("hooks/main.ts", "--minify"),
  ]);
  await Deno.writeTextFile(
    output,
    `const PLUGIN_SOURCES = ${JSON.stringify(plugins)};\n${program}`,
  );
}

/**
 * Compiles a bundle with the running Deno. Without a `target` it is for this machine, and an older
 * Deno steps in if the runtime cannot be downloaded.
 */
export async function compile(script: string, output: string, target?: string): Promise<void> {
  const flags = ["--no-config", "--no-check", ...PERMISSIONS, "--output", output, script];
  const system = target ?? Deno.build.target;
  try {
    await run([Deno.execPath(), "compile", "--target", system, ...flags]);
  } catch (error) {
    if (!/denort-.*\.zip/.test(String(error))) throw error;
    const reason = `Deno's runtime for ${system} cannot be downloaded`;
    if (target) throw new Error(`${reason}. ${(error as Error).message}`);
    console.error(`${reason}: compiling with Deno ${FALLBACK_DENO} from conda-forge.`);
    const old = await condaProgram("deno", FALLBACK_DENO);
    const env = { DENORT_BIN: old, DENO_NO_UPDATE_CHECK: "1" };
    await run([old, "compile", "--unstable-fs", ...flags], { env });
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
