// Writes the program for npm: a package for each platform, and @hookkit/cli, which picks one.
import { basename } from "node:path";
import manifest from "../deno.json" with { type: "json" };
import { ROOT, run } from "./shell.ts";

const COMMON = {
  version: manifest.version,
  description: "Keeps coding agents inside their limits",
  license: manifest.license,
};

/** A release's name for a platform, such as `macos-arm64`, in Node's words. */
function nodePlatform(target: string): string {
  return target.replace("macos", "darwin").replace("windows", "win32");
}

/** `files` gives the source of each file by its name in the package. */
async function writePackage(
  folder: string,
  description: { name: string } & Record<string, unknown>,
  files: Record<string, string>,
): Promise<void> {
  const work = await Deno.makeTempDir({ dir: folder });
  await Deno.mkdir(`${work}/package`);
  const all = { ...files, LICENSE: `${ROOT}/LICENSE`, "notices.txt": `${ROOT}/tools/notices.txt` };
  for (const [name, from] of Object.entries(all)) {
    await Deno.copyFile(from, `${work}/package/${name}`);
  }
  const text = JSON.stringify({ ...description, ...COMMON }, null, 2);
  await Deno.writeTextFile(`${work}/package/package.json`, text);
  const tarball = `../hookkit-${basename(description.name)}.tgz`;
  await run(["tar", "-czf", tarball, "package"], { cwd: work });
  await Deno.remove(work, { recursive: true });
}

export function writePlatformPackage(
  folder: string,
  target: string,
  program: string,
): Promise<void> {
  const [os, cpu] = nodePlatform(target).split("-");
  return writePackage(folder, {
    name: `@hookkit/cli-${os}-${cpu}`,
    os: [os],
    cpu: os === "win32" ? [cpu, "arm64"] : [cpu],
    libc: os === "linux" ? ["glibc"] : undefined,
    preferUnplugged: true,
  }, { [basename(program)]: program });
}

export function writeCliPackage(folder: string, targets: string[]): Promise<void> {
  const platforms = targets.map((one) => [`@hookkit/cli-${nodePlatform(one)}`, manifest.version]);
  return writePackage(folder, {
    name: "@hookkit/cli",
    bin: { hookkit: "hookkit" },
    scripts: { postinstall: "node link.cjs" },
    optionalDependencies: Object.fromEntries(platforms),
  }, {
    hookkit: `${ROOT}/tools/npm/hookkit.cjs`,
    "link.cjs": `${ROOT}/tools/npm/link.cjs`,
    "native.cjs": `${ROOT}/tools/npm/native.cjs`,
    "README.md": `${ROOT}/README.md`,
  });
}
