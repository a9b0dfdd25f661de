// Fills dist/release/ with an archive for each target, their checksums, and the download scripts,
// and dist/npm/ with the npm packages.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { variable } from "../hooks/folders.ts";
import { bundleProgram, compile } from "./build.ts";
import { usesStandIns } from "./deno.ts";
import { writeCliPackage, writePlatformPackage } from "./npm_packages.ts";
import { ROOT, run, runTask } from "./shell.ts";

const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
};

const FOLDERS = ["release", "npm"];

/** The scripts hold the address between single quotes, so it may have none. */
function releaseUrl(): string {
  const url = variable("HOOKKIT_RELEASE_URL") ?? "";
  if (/^(https?:\/\/[\w.:/@%+~-]+)?$/.test(url)) return url;
  throw new Error(`Cannot release: HOOKKIT_RELEASE_URL ${JSON.stringify(url)} is no plain address`);
}

/** Makes a target's archive and npm package from `work/hookkit.js`, and gives its checksum line. */
async function archive(work: string, name: string, target?: string): Promise<string> {
  const program = name.startsWith("windows") ? "hookkit.exe" : "hookkit";
  await compile(`${work}/hookkit.js`, `${work}/${program}`, target);
  await writePlatformPackage(`${work}/npm`, name, `${work}/${program}`);
  const file = `hookkit-${name}.tar.gz`;
  const licences = ["-C", ROOT, "LICENSE", "-C", `${ROOT}/tools`, "notices.txt"];
  await run(["tar", "-czf", `release/${file}`, program, ...licences], { cwd: work });
  const sum = createHash("sha256").update(await Deno.readFile(`${work}/release/${file}`));
  return `${sum.digest("hex")}  ${file}\n`;
}

async function release(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(TARGETS, name));
  if (unknown !== undefined) {
    const choices = Object.keys(TARGETS).join(", ");
    throw new Error(`Cannot release ${JSON.stringify(unknown)}: the targets are ${choices}`);
  }
  const url = releaseUrl();
  const onlyThisMachine = names.every((name) => TARGETS[name] === Deno.build.target);
  if (!onlyThisMachine && await usesStandIns()) {
    const own = Object.keys(TARGETS).find((name) => TARGETS[name] === Deno.build.target);
    throw new Error(
      "Cannot release for other machines without JSR and Deno's download site. " +
        `For this machine alone, run: deno task release ${own}`,
    );
  }

  const work = await Deno.makeTempDir({ dir: `${ROOT}/dist` });
  try {
    for (const folder of FOLDERS) await Deno.mkdir(`${work}/${folder}`);
    await bundleProgram(`${work}/hookkit.js`);
    let sums = "";
    for (const name of names) {
      sums += await archive(work, name, onlyThisMachine ? undefined : TARGETS[name]);
    }
    await Deno.writeTextFile(`${work}/release/SHA256SUMS`, sums);
    for (const script of ["install.sh", "install.ps1"]) {
      const text = await Deno.readTextFile(`${ROOT}/dist/${script}`);
      const stamped = text.replace(/(released_?at ?= ?)''/i, `$1'${url}'`);
      await Deno.writeTextFile(`${work}/release/${script}`, stamped);
    }
    await writeCliPackage(`${work}/npm`, names);
    console.log(sums.trim());
    for (const name of FOLDERS) {
      const folder = `${ROOT}/dist/${name}`;
      if (existsSync(folder)) await Deno.remove(folder, { recursive: true });
      await Deno.rename(`${work}/${name}`, folder);
      console.log(`Wrote ${folder}`);
    }
  } finally {
    await Deno.remove(work, { recursive: true });
  }
}

await runTask(() => release(Deno.args.length > 0 ? [...new Set(Deno.args)] : Object.keys(TARGETS)));
