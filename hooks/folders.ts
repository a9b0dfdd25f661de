/** An environment variable, unless it is unset or empty. */
export function variable(name: string): string | undefined {
  return Deno.env.get(name) || undefined;
}

export function homeFolder(env: Record<string, string | undefined> = {}): string {
  const name = Deno.build.os === "windows" ? "USERPROFILE" : "HOME";
  const home = env[name] || variable(name);
  if (home === undefined) throw new Error(`Cannot find the home folder: ${name} is not set`);
  return home;
}

function platformFolder(xdgVariable: string, windowsVariable: string, inHome: string): string {
  const chosen = variable(Deno.build.os === "windows" ? windowsVariable : xdgVariable);
  return `${chosen ?? `${homeFolder()}/${inHome}`}/hookkit`;
}

export function configFolder(): string {
  return platformFolder("XDG_CONFIG_HOME", "APPDATA", ".config");
}

/** Always a folder of our own, so that pruning and purging cannot reach anyone else's files. */
export function stateFolder(): string {
  const chosen = variable("HOOKKIT_STATE_DIR");
  return chosen
    ? `${chosen}/hookkit`
    : platformFolder("XDG_STATE_HOME", "LOCALAPPDATA", ".local/state");
}

/** Where a hook of the user's own keeps its state. */
export function ownFolder(name: string): string {
  return `${stateFolder()}/hooks/${name}`;
}
