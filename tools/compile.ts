// Compiles a hook of your own, from anywhere on disk: `deno task compile FILE --output PATH`.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { parse } from "jsonc-parser";
import manifest from "../deno.json" with { type: "json" };
import { bundle, compile } from "./build.ts";
import { importsHere } from "./deno.ts";
import { run, runTask } from "./shell.ts";

const USAGE = "Usage: deno task compile FILE --output PATH";
const MAIN = "hooks/own/main.ts";
const CHECKOUT = new URL("..", import.meta.url).href;

/** The `imports` of the nearest deno.json above a file. */
function importsAbove(path: string): Record<string, string> {
  const folder = dirname(path);
  const config = ["deno.json", "deno.jsonc"].map((name) => `${folder}/${name}`).find(existsSync);
  if (config === undefined) return folder === path ? {} : importsAbove(folder);
  const imports: Record<string, string> = parse(Deno.readTextFileSync(config))?.imports ?? {};
  return Object.fromEntries(
    Object.entries(imports).flatMap(([name, target]) => [
      // A deno.json maps what lies below a package too. An import map has to say so.
      ...(/^(npm|jsr):/.test(target) ? [[`${name}/`, `${target.replace(/:\/?/, ":/")}/`]] : []),
      [name, new URL(target, pathToFileURL(config)).href],
    ]),
  );
}

/** Checks a hook's types, and gives it as one module with this checkout's `@hookkit/core`. */
export async function bundleHook(file: string): Promise<string> {
  // Bundled first, since beside a package.json Deno looks for our dependencies among the user's.
  const main = await Deno.makeTempFile({ suffix: ".js" });
  try {
    await Deno.writeTextFile(main, await bundle(MAIN));
    const imports = { ...importsAbove(file), [CHECKOUT + MAIN]: pathToFileURL(main).href };
    for (const [name, path] of Object.entries(manifest.exports)) {
      imports[manifest.name + name.slice(1)] = new URL(path, CHECKOUT).href;
    }
    const map = JSON.stringify({ imports, scopes: { [CHECKOUT]: await importsHere() } });
    const flags = [
      "-q",
      "--no-lock",
      `--import-map=data:application/json,${encodeURIComponent(map)}`,
    ];
    const options = { cwd: dirname(file) };
    await run([Deno.execPath(), "check", ...flags, file], options);
    return withNodeGlobals(
      await run([Deno.execPath(), "bundle", ...flags, "--minify", file], options),
    );
  } finally {
    await Deno.remove(main);
  }
}

/** The fallback lacks these globals. They are slow to load, so only code that names one gets them. */
function withNodeGlobals(code: string): string {
  const globals = [["process", "node:process"], ["Buffer", "node:buffer"]]
    .filter(([name]) =>
      new RegExp(`(?<![\\w$.])(globalThis\\.)?${name}(\\??\\.\\w|[|&;,)]\\S)`).test(code)
    )
    .map(([name, from]) =>
      `globalThis.${name} ??= (await import("${from}")).${name === "process" ? "default" : name};\n`
    );
  return globals.join("") + code.replace(/^#!.*/, "");
}

/** A hook is the user's own code, and may do all that they may. FFI is unstable on the fallback. */
export async function compileHook(file: string, output: string): Promise<void> {
  const script = await Deno.makeTempFile({ suffix: ".js" });
  try {
    await Deno.writeTextFile(script, await bundleHook(file));
    await Deno.mkdir(dirname(output), { recursive: true });
    await compile(script, output, undefined, ["--allow-all", "--unstable-ffi"]);
  } finally {
    await Deno.remove(script);
  }
}

if (import.meta.main) {
  await runTask(async () => {
    const options = { output: { type: "string", short: "o" } } as const;
    const { values, positionals } = parseArgs({ args: Deno.args, options, allowPositionals: true });
    if (positionals.length !== 1 || !values.output) throw new Error(USAGE);
    // A task runs in the checkout, and paths are meant from where it was typed.
    const [file, output] = [positionals[0], values.output]
      .map((path) => resolve(Deno.env.get("INIT_CWD") ?? ".", path));
    if (!existsSync(file)) throw new Error(`Cannot compile ${file}: there is no such file`);
    if (file === output) throw new Error(`Cannot compile ${file}: --output would overwrite it`);
    await compileHook(file, output);
    console.log(`Built ${output}`);
  });
}
