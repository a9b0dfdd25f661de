import { existsSync } from "node:fs";
import { homeFolder, variable } from "../hooks/folders.ts";
import { run } from "./shell.ts";

/** Where downloads are kept. Every checkout of this user shares it. */
export function cacheFolder(): string {
  return variable("HOOKKIT_DEV_CACHE") ??
    `${variable("XDG_CACHE_HOME") ?? `${homeFolder()}/.cache`}/hookkit-dev`;
}

/** Gives a folder of the cache, which `fill` makes the first time, in one process at a time. */
async function cached(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = `${cacheFolder()}/${name.replace(/[^\w.@-]/g, "_")}`;
  await Deno.mkdir(cacheFolder(), { recursive: true });
  using lock = await Deno.open(`${folder}.lock`, { create: true, write: true });
  await lock.lock(true);
  if (existsSync(`${folder}/.complete`)) return folder;
  console.error(`Fetching ${name} into ${cacheFolder()}`);
  if (existsSync(folder)) await Deno.remove(folder, { recursive: true });
  await fill(folder);
  await Deno.writeTextFile(`${folder}/.complete`, "");
  return folder;
}

/** Installs `name@version` from npm, running none of its scripts, and gives its `node_modules`. */
export async function pinnedPackage(pin: string): Promise<string> {
  const install = (folder: string) =>
    run(["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", pin]);
  return `${await cached(pin, install)}/node_modules`;
}

/** Installs one version of a program from conda-forge, and gives its path. */
export async function condaProgram(name: string, version: string): Promise<string> {
  const pin = `${name}=${version}`;
  const install = (folder: string) =>
    run(["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", pin]).catch((error) => {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
      throw new Error(`Cannot fetch ${pin} from conda-forge: install micromamba first`);
    });
  return `${await cached(pin, install)}/bin/${name}`;
}

/** The path of this version of Node: the one on PATH if it is that, else conda-forge's. */
export async function nodeProgram(version: string): Promise<string> {
  const found = await run(["node", "--print", "process.versions.node + ' ' + process.execPath"]);
  if (found.startsWith(`${version} `)) return found.slice(version.length).trim();
  return (await condaProgram("nodejs", version)).replace(/js$/, "");
}
