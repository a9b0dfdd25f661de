// `hookkit install` defines this at the top of its plugin. The marketplace's has to look.
declare const HOOKKIT_EXECUTABLE: string | undefined;

interface Machine {
  binFolder(): Promise<string | undefined>;
  home(): Promise<string | undefined>;
  run(argv: string[]): Promise<{ exitCode: number }>;
}

let found: string | undefined;

/** The executable that the plugin talks to: on PATH, or where the download scripts put it. */
export async function findExecutable(machine: Machine): Promise<string> {
  if (typeof HOOKKIT_EXECUTABLE === "string") return HOOKKIT_EXECUTABLE;
  if (found !== undefined) return found;
  const folder = await machine.binFolder() || `${await machine.home()}/.local/bin`;
  for (const program of ["hookkit", `${folder}/hookkit`]) {
    const ran = await machine.run([program, "--version"]).catch(() => undefined);
    if (ran?.exitCode === 0) return found = program;
  }
  throw new Error(`there is no hookkit on PATH or in ${folder}`);
}
