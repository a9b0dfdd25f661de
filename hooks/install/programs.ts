// Where programs are on this machine, and where ours should be.
import { parentOf, resolvePath, samePath } from "../../lib/paths.ts";
import { isFile, realFolder, replaceFile, unlessMissing } from "../files.ts";
import { homeFolder, variable } from "../folders.ts";
import { IS_WINDOWS } from "./shells.ts";
import type { Step } from "./steps.ts";

/** Leaves out what `npx` and `npm run` add for the length of one command. */
function pathFolders(): string[] {
  return (variable("PATH") ?? "").split(IS_WINDOWS ? ";" : ":")
    .filter((folder) => /^([A-Za-z]:)?[\\/]/.test(folder))
    .map((folder) => resolvePath("/", folder))
    .filter((folder) => !folder.endsWith("/node_modules/.bin"));
}

export function findOnPath(name: string): string | undefined {
  return pathFolders().map((folder) => `${folder}/${name}`).find(isFile);
}

export function isOnPath(folder: string): boolean {
  return pathFolders().some((one) => samePath(one, folder));
}

/** Where a program of ours is put to stay. The download scripts use the same folder. */
export function homeOf(name: string): string {
  const folder = variable("HOOKKIT_BIN_DIR") ?? `${homeFolder()}/.local/bin`;
  return resolvePath(Deno.cwd(), `${folder}/${name}${IS_WINDOWS ? ".exe" : ""}`);
}

/** Tells whether someone put an executable where it is to stay: on PATH, or by `npm install -g`. */
export function willLast(executable: string, name: string): boolean {
  const [npmPrefix, inPackage] = executable.split(/(?:\/lib)?\/node_modules\//);
  const npmCommands = IS_WINDOWS ? npmPrefix : `${npmPrefix}/bin`;
  const leadsHere = (path: string): boolean =>
    isFile(path) && samePath(realFolder(path), executable);
  return pathFolders().some((folder) =>
    leadsHere(`${folder}/${fileName(executable)}`) ||
    (inPackage !== undefined && isFile(`${folder}/${name}`) &&
      samePath(realFolder(folder), npmCommands))
  );
}

function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The step that puts an executable in its place. None when it is there already. */
export function planCopy(from: string, to: string): Step[] {
  if (isFile(to) && samePath(realFolder(to), realFolder(from))) return [];
  return [{ text: `copy ${from} to ${to}`, apply: () => replaceProgram(from, to) }];
}

/** Sessions may be running the old file, so it is never written to. */
export function replaceProgram(from: string, to: string): void {
  Deno.mkdirSync(parentOf(to), { recursive: true });
  replaceFile(to, (temporary) => {
    Deno.copyFileSync(from, temporary);
    if (IS_WINDOWS) moveAside(to);
  });
}

/** Windows lets a running program be renamed, but neither replaced nor removed. */
function moveAside(program: string): void {
  unlessMissing(() => Deno.renameSync(program, `${program}.${Date.now()}.old`));
  for (const { name } of Deno.readDirSync(parentOf(program))) {
    if (name.replace(/\.\d+\.old$/, "") !== fileName(program)) continue;
    try {
      Deno.removeSync(`${parentOf(program)}/${name}`);
    } catch (error) {
      // One that still runs goes at a later upgrade.
      if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    }
  }
}
