import { parentOf, resolvePath } from "../lib/paths.ts";
import { listFolder, readText, realFolder, unlessMissing } from "./files.ts";

/** Claude Code makes its worktrees here, in the main checkout, from whichever one it starts in. */
const MADE_BY_AGENT = "/.claude/worktrees/";

/** A folder, and if it lies in a git worktree, those that it stands for in other checkouts. */
export function foldersOf(folder: string): string[] {
  let top = folder;
  const gitOf = (): Deno.FileInfo | undefined => unlessMissing(() => Deno.statSync(`${top}/.git`));
  while (gitOf() === undefined && parentOf(top) !== top) top = parentOf(top);
  const link = gitOf()?.isFile &&
    /^gitdir: (.+)[\\/]worktrees[\\/]/.exec(readText(`${top}/.git`) ?? "");
  if (!link) return [folder];

  const git = resolvePath(top, link[1]);
  const linked = (top.includes(MADE_BY_AGENT) ? listFolder(`${git}/worktrees`) : [])
    .flatMap(({ name }) => readText(`${git}/worktrees/${name}/gitdir`)?.trim() ?? [])
    .filter((path) => !path.includes(MADE_BY_AGENT));
  return [
    folder,
    ...[git, ...linked].map((path) => realFolder(parentOf(path)) + folder.slice(top.length)),
  ];
}
