// Hooks of a user's own, compiled as `deno task compile` does it.
import { compileHook } from "../../tools/compile.ts";
import { ROOT } from "../../tools/shell.ts";
import type { World } from "./world.ts";

/** Compiles a source, or the example of that name, and gives what runs the executable. */
export async function compiled(world: World, name: string, source?: string) {
  const file = source
    ? world.write(`../${name}.ts`, `import { runHook } from "@hookkit/core/hook";\n${source}`)
    : `${ROOT}/examples/${name}.ts`;
  const path = `${world.root}/built/${name}`;
  await compileHook(file, path);
  return async (args: string[], options = {}, code = 0) => {
    const outcome = await world.run([path, ...args], options);
    const said = outcome.stdout + outcome.stderr;
    if (outcome.code !== code) throw new Error(`${name} exited ${outcome.code}: ${said}`);
    return code === 0 ? outcome.stdout : said;
  };
}
