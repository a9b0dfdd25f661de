// What the tests of install and doctor share.
import { dirname } from "node:path";
import { EXECUTABLE } from "../../tools/build.ts";
import { ROOT } from "../../tools/shell.ts";
import type { World } from "./world.ts";

/** Puts another copy of the executable at a path below the world's root. */
export function copyExecutable(world: World, path: string): string {
  const copy = `${world.root}/${path}`;
  Deno.mkdirSync(dirname(copy), { recursive: true });
  Deno.copyFileSync(EXECUTABLE, copy);
  return copy;
}

/** Puts a shell script in the place of a file or link, and never writes through it. */
export function replaceWithScript(path: string, body: string): void {
  Deno.writeTextFileSync(`${path}.new`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  Deno.renameSync(`${path}.new`, path);
}

/** The two hooks configs that docs/install.md shows. */
export function documentedConfigs() {
  const blocks = Deno.readTextFileSync(`${ROOT}/docs/install.md`).matchAll(/```json\n(.*?)```/gs);
  const [byHand, team] = [...blocks].map(([, text]) => JSON.parse(text));
  return { byHand, team };
}

/** The paths of all that is below a folder. */
export function tree(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => [
    name,
    ...isDirectory ? tree(`${folder}/${name}`).map((path) => `${name}/${path}`) : [],
  ]).sort();
}
