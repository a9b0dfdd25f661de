// Writes the library as an npm package that needs nothing else: a module for each export, and types.
import { cpSync, readdirSync } from "node:fs";
import manifest from "../deno.json" with { type: "json" };
import { bundle } from "./build.ts";
import { deno } from "./deno.ts";
import { ROOT, run, runTask } from "./shell.ts";

export const TARBALL = `${ROOT}/dist/hookkit-core.tgz`;

const ENTRIES = Object.values(manifest.exports).map((path) => path.slice("./".length));

const PACKAGE = {
  name: manifest.name,
  version: manifest.version,
  description: "Keeps a coding agent inside its limits",
  license: manifest.license,
  type: "module",
  types: "./mod.d.ts",
  exports: Object.fromEntries(
    Object.entries(manifest.exports).map(([name, path]) => [name, {
      types: path.replace(/ts$/, "d.ts"),
      default: path.replace(/ts$/, "js"),
    }]),
  ),
  engines: { node: ">=20" },
};

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((f) => `${folder}/${f}`);
}

async function writeTypes(folder: string, scratch: string): Promise<void> {
  // `transpile` fails on imports from JSR, and beside deno.json it follows them whatever it is told.
  // No public type comes from @std, so a copy with no config gives the same declarations.
  for (const name of [...ENTRIES, "lib"]) {
    cpSync(`${ROOT}/${name}`, `${scratch}/${name}`, { recursive: true });
  }
  // No public type comes from hooks/ either, which would not pass the check with no config.
  await Deno.mkdir(`${scratch}/hooks/own`, { recursive: true });
  await Deno.writeTextFile(`${scratch}/hooks/own/main.ts`, "export declare const main: any;");
  // Only what the library imports: the config's schema has no types without valibot.
  const modules = [];
  for (const entry of ["mod.ts", "testing.ts"]) {
    modules.push(...JSON.parse(await run(await deno("info", "--json", entry))).modules);
  }
  const root = new URL("..", import.meta.url).href;
  const sources = modules.map(({ specifier }: { specifier: string }) => specifier.replace(root, ""))
    .filter((file: string) => ENTRIES.includes(file) || file.startsWith("lib/"));
  await run(
    await deno("transpile", "--declaration", "--outdir", folder, "hook.ts", ...new Set(sources)),
    {
      cwd: scratch,
    },
  );
  for (const file of filesIn(folder)) {
    if (file.endsWith(".js")) await Deno.remove(file);
    if (!file.endsWith(".d.ts")) continue;
    const types = await Deno.readTextFile(file);
    await Deno.writeTextFile(file, types.replace(/(["']\.[^"']*)\.ts(["'])/g, "$1.js$2"));
  }
}

export async function pack(): Promise<void> {
  const work = await Deno.realPath(await Deno.makeTempDir());
  const folder = `${work}/package`;
  try {
    await writeTypes(folder, `${work}/source`);
    for (const entry of ENTRIES) {
      await Deno.writeTextFile(`${folder}/${entry.replace(/ts$/, "js")}`, await bundle(entry));
    }
    await Deno.writeTextFile(`${folder}/package.json`, JSON.stringify(PACKAGE, null, 2));
    for (const name of ["README.md", "LICENSE"]) {
      await Deno.copyFile(`${ROOT}/${name}`, `${folder}/${name}`);
    }
    await Deno.copyFile(`${ROOT}/tools/notices.txt`, `${folder}/notices.txt`);
    await Deno.mkdir(`${ROOT}/dist`, { recursive: true });
    await run(["tar", "-czf", TARBALL, "package"], { cwd: work });
  } finally {
    await Deno.remove(work, { recursive: true });
  }
}

if (import.meta.main) {
  await runTask(async () => {
    await pack();
    console.log(`Wrote ${TARBALL}`);
  });
}
