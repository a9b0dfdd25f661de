import { messageOf } from "../../lib/json.ts";
import { isFile, unlessMissing } from "../files.ts";
import { calledProgram, handlersOf } from "./command_hooks.ts";
import { broken, type Finding, ok, warning } from "./findings.ts";
import { entriesIn, targetFor } from "./hosts.ts";
import { type Entry, type Installer, programName, type Scope, type Target } from "./installer.ts";
import { sameValue, slotOf } from "./merge.ts";
import { pluginState, programsOf } from "./plugin.ts";
import { findOnPath, homeOf } from "./programs.ts";
import { runProgram } from "./run_program.ts";
import { readSettings } from "./settings.ts";
import { IS_WINDOWS } from "./shells.ts";

/** hookkit's entries in one file, beside those that should be there. */
interface Install {
  target: Target;
  file: string;
  own: Entry[];
  wanted: Entry[];
  fix: string;
}

export const TEAM_NEEDS_SHELL: Finding = broken(
  "The team's config needs Git Bash, which is not on this machine",
  "Install Git for Windows, or add hooks that need no shell: hookkit install",
);

export function installCommand({ host, own }: Installer, scope: Scope): string {
  const flags = [host !== "claude" && `--host ${host}`, scope !== "user" && `--scope ${scope}`];
  return [programName(own), "install", ...flags].filter(Boolean).join(" ");
}

/** Checks the install that acts in this folder. No findings means that there is none. */
export async function checkInstall(installer: Installer): Promise<Finding[]> {
  let install: Install | undefined;
  let marketplace: string | undefined;
  try {
    install = firstInstall(installer);
    marketplace = installer.marketplaceFile?.();
  } catch (error) {
    return [broken(messageOf(error), "Mend the file, then run doctor again")];
  }
  const file = install?.file ?? marketplace;
  if (file === undefined) return [];
  return [
    ...install ? [checkEntries(install)] : [],
    ...installer.obstacles?.(file) ?? [],
    ...install ? await checkCommand(installer, install) : [],
    ...marketplace ? [checkMarketplace(installer, marketplace, install)] : [],
    ...install && !marketplace ? checkPlugin(installer, install) : [],
    ...await installer.diagnose?.() ?? [],
  ];
}

/** The first there is of user, project and team. One is enough. */
function firstInstall(installer: Installer): Install | undefined {
  for (const scope of installer.scopes) {
    const own = entriesIn(installer, scope);
    if (own.length === 0) continue;
    const [target, file] = [targetFor(installer, scope), installer.settingsFile(scope)];
    const wanted = installer.wantedEntries(target, readSettings(file));
    return { target, file, own, wanted, fix: installCommand(installer, scope) };
  }
}

/** The marketplace's plugin takes the place of the one that install writes, and names no path. */
function checkMarketplace(installer: Installer, file: string, install?: Install): Finding {
  const name = `The marketplace's plugin, turned on in ${file},`;
  const program = findOnPath(IS_WINDOWS ? "hookkit.exe" : "hookkit") ?? homeOf("hookkit");
  if (!isFile(program)) {
    return (install ? warning : broken)(`${name} cannot find hookkit`, "Put hookkit on PATH");
  }
  return install || installer.shell().kind === "posix"
    ? ok(`${name} calls ${program}`)
    : broken(`${name} needs Git Bash for its command hooks`, "hookkit install");
}

function checkEntries({ target: { scope }, file, own, wanted, fix }: Install): Finding {
  const missing = wanted.map(slotOf)
    .filter((slot) => !own.some((entry) => `${slotOf(entry)}.`.startsWith(`${slot}.`)));
  if (missing.length > 0) return broken(`${file} lacks ${missing.join(", ")}`, fix);
  const current = own.length === wanted.length &&
    wanted.every((entry) =>
      own.some((old) => slotOf(old) === slotOf(entry) && sameValue(old, entry))
    );
  return current
    ? ok(`Installed in ${file} (${scope} scope)`)
    : warning(`Installed in ${file}, but not as this executable would write it`, fix);
}

function isGone(program: string): boolean {
  return /^([A-Za-z]:)?\//.test(program) && !unlessMissing(() => Deno.statSync(program));
}

async function checkCommand(
  { host, shell, own: hook }: Installer,
  { target, own, wanted, fix }: Install,
): Promise<Finding[]> {
  const { scope } = target;
  const handlers = own.flatMap(handlersOf);
  if (handlers.length === 0) return [];
  if (scope === "team" && target.shell !== "posix") return [TEAM_NEEDS_SHELL];
  const gone = handlers.map((handler) => calledProgram(host, handler, hook)!).find(isGone);
  if (gone !== undefined) return [broken(`The hooks call ${gone}, which is gone`, fix)];
  // A project's files may come from anyone, so only a command that we would write is run.
  const handler = handlers.at(-1)!;
  const { command, args } = handler;
  const isOurs = wanted.flatMap(handlersOf).some((one) =>
    JSON.stringify(one) === JSON.stringify(handler)
  );
  if (scope !== "user" && !isOurs) {
    return [warning(`Not run, since this executable did not write it: ${command}`, fix)];
  }
  const { stdout, stderr, failure } = await runProgram(
    args ? [command, ...args] : [...shell().command, command],
    JSON.stringify({ hook_event_name: "Doctor", cwd: Deno.cwd() }),
    { HOOKKIT_OFF: "", HOOKKIT_IN_PROCESS: "" },
  );
  if (failure === undefined && stdout === "{}") return [ok("The hook command runs and answers")];
  const cause = failure ??
    `it answers ${JSON.stringify(stdout.slice(0, 200))}, not {}. ${stderr}`.trim();
  return [
    broken(
      `The hook command fails: ${cause}`,
      scope === "team" ? `Put ${programName(hook)} on PATH` : fix,
    ),
  ];
}

function checkPlugin(installer: Installer, { target, fix }: Install): Finding[] {
  const plugin = installer.plugin?.(target);
  if (plugin === undefined) return [];
  const name = `The plugin ${plugin.folder}`;
  const lacking = plugin.optional ? warning : broken;
  const state = pluginState(plugin);
  const gone = state === "stale" ? programsOf(plugin).find(isGone) : undefined;
  if (gone !== undefined && !plugin.optional) {
    return [broken(`${name} calls ${gone}, which is gone`, fix)];
  }
  return [
    {
      current: ok(`${name} is up to date`),
      stale: warning(`${name} is stale: this executable would write another`, fix),
      missing: lacking(`${name} is missing`, fix),
      foreign: lacking(`${name} is not hookkit's`, `Move it, then: ${fix}`),
    }[state],
  ];
}
