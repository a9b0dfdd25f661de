import { unlessMissing } from "./files.ts";

export interface Process {
  parent: string;
  hasTerminal: boolean;
  command: string;
}

/** One process, or all of them, by id. Empty on a system with no `ps`. */
export function listProcesses(pid?: string): Map<string, Process> {
  const args = [...pid ? ["-p", pid] : ["-A"], "-ww", "-o", "pid=,ppid=,tty=,args="];
  const output = unlessMissing(() => new Deno.Command("ps", { args }).outputSync().stdout);
  const rows = new TextDecoder().decode(output).matchAll(/^ *(\d+) +(\d+) +(\S+) +(.*)/gm);
  return new Map([...rows].map(([, id, parent, terminal, command]) => [
    id,
    { parent, hasTerminal: !terminal.startsWith("?"), command },
  ]));
}

/** The ids of the processes above one, the nearest first. */
export function ancestors(pid: string): string[] {
  const processes = listProcesses();
  const ids = new Set([pid]);
  for (const id of ids) ids.add(processes.get(id)?.parent ?? id);
  return [...ids].slice(1);
}

export function isAlive(pid: string): boolean {
  try {
    // The fallback build has no signal 0, and current Deno may not read /proc.
    if (Deno.version.deno.startsWith("1.") && Deno.build.os === "linux") {
      Deno.statSync(`/proc/${pid}`);
    } else Deno.kill(Number(pid), 0);
    return true;
  } catch (error) {
    return !(error instanceof Deno.errors.NotFound);
  }
}
