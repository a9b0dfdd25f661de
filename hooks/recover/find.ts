import { lastChangeOf, listFolder, realFolder } from "../files.ts";
import { homeFolder, variable } from "../folders.ts";

/** Claude Code cuts a longer name, and adds a hash. */
const MAX_NAME = 200;

/** Where each host keeps its sessions, and which folder in there is a project's. */
function stores(project: string): { root: string; isOwn(name: string): boolean }[] {
  const claude = project.replace(/[^a-zA-Z0-9]/g, "-");
  const pi = `--${project.replace(/^\//, "").replace(/[/:]/g, "-")}--`;
  return [{
    root: `${variable("CLAUDE_CONFIG_DIR") ?? `${homeFolder()}/.claude`}/projects`,
    isOwn: (name) =>
      claude.length > MAX_NAME ? name.startsWith(claude.slice(0, MAX_NAME)) : name === claude,
  }, {
    root: `${variable("PI_CODING_AGENT_DIR") ?? `${homeFolder()}/.pi/agent`}/sessions`,
    isOwn: (name) => name === pi,
  }];
}

/** The files of the session with this id, in any project, or else this folder's. Latest first. */
export function findSessions(id?: string): string[] {
  const isWanted = (name: string): boolean =>
    id === undefined
      ? name.endsWith(".jsonl") && !name.startsWith("agent-")
      : name === `${id}.jsonl` || name.endsWith(`_${id}.jsonl`);
  const folders = stores(realFolder(Deno.cwd())).flatMap(({ root, isOwn }) =>
    listFolder(root).filter(({ name, isFile }) => !isFile && (id !== undefined || isOwn(name)))
      .map(({ name }) => `${root}/${name}`)
  );
  const files = folders.flatMap((folder) =>
    listFolder(folder).filter(({ name }) => isWanted(name)).map(({ name }) => `${folder}/${name}`)
  );
  return files.map((path) => ({ path, at: lastChangeOf(path) ?? 0 }))
    .sort((a, b) => b.at - a.at).map(({ path }) => path);
}
