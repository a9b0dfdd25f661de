import type { HostName } from "../../lib/core/features.ts";
import { messageOf } from "../../lib/json.ts";
import { readText, unlessMissing } from "../files.ts";
import { calledProgram, commandsOf } from "./command_hooks.ts";
import { broken, type Finding, ok, warning } from "./findings.ts";
import { targetFor } from "./hosts.ts";
import { type Entry, type Installer, type Scope, SCOPES } from "./installer.ts";
import { sameValue, slotOf } from "./merge.ts";
import { pluginState, programsOf } from "./plugin.ts";
import { runProgram } from "./run_program.ts";
import { readSettings } from "./settings.ts";

/** hookkit's entries in one file, beside those that should be there. */
interface Install {
  scope: Scope | "team";
  file: string;
  own: Entry[];
  wanted: Entry[];
  fix: string;
}

export function installCommand(host: HostName, scope: Scope): string {
  const flags = [host !== "claude" && `--host ${host}`, scope !== "user" && `--scope ${scope}`];
  return ["hookkit install", ...flags].filter(Boolean).join(" ");
}

/** Checks the install that acts in this folder. No findings means that there is none. */
export async function checkInstall(installer: Installer): Promise<Finding[]> {
  let install: Install | undefined;
  try {
    install = actingInstall(installer);
  } catch (error) {
    return [broken(messageOf(error), "Mend the file, then run doctor again")];
  }
  if (install === undefined) return [];
  return [
    checkEntries(install),
    ...installer.obstacles?.(install.file) ?? [],
    ...await checkCommand(installer.host, install),
    ...checkPlugin(installer, install),
    ...await installer.diagnose?.() ?? [],
  ];
}

/** The first there is of user, project and team: the later ones stand down. */
function actingInstall(installer: Installer): Install | undefined {
  for (const scope of SCOPES) {
    const file = installer.settingsFile(scope);
    if (file === undefined || !mentionsHookkit(file)) continue;
    const settings = readSettings(file);
    const own = installer.ownEntries(settings);
    if (own.length === 0) continue;
    const wanted = installer.wantedEntries(targetFor(scope), settings);
    return { scope, file, own, wanted, fix: installCommand(installer.host, scope) };
  }
  if (installer.team === undefined || !mentionsHookkit(installer.team.file())) return undefined;
  const file = installer.team.file();
  const own = installer.ownEntries(readSettings(file));
  const fix = "Copy the team config from hookkit's docs/install.md again";
  return own.length > 0
    ? { scope: "team", file, own, wanted: installer.team.entries, fix }
    : undefined;
}

/** A fault in the settings of a host that hookkit is not in is none of its business. */
function mentionsHookkit(file: string): boolean {
  return /hookkit/i.test(readText(file) ?? "");
}

function checkEntries({ scope, file, own, wanted, fix }: Install): Finding {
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
  host: HostName,
  { scope, own, wanted, fix }: Install,
): Promise<Finding[]> {
  const commands = own.flatMap(commandsOf);
  if (commands.length === 0) return [];
  const gone = commands.map((command) => calledProgram(host, command)!).find(isGone);
  if (gone !== undefined) return [broken(`The hooks call ${gone}, which is gone`, fix)];
  // A project's files may come from anyone, so only a command that we would write is run.
  const command = commands.at(-1)!;
  if (scope !== "user" && !wanted.flatMap(commandsOf).includes(command)) {
    return [warning(`Not run, since this executable did not write it: ${command}`, fix)];
  }
  const shell = Deno.build.os === "windows" ? "sh" : "/bin/sh";
  const probe = JSON.stringify({
    hook_event_name: "Doctor",
    session_id: "doctor",
    cwd: Deno.cwd(),
  });
  const { stdout, stderr, failure } = await runProgram([shell, "-c", command], probe, {
    HOOKKIT_OFF: "",
    HOOKKIT_IN_PROCESS: "",
    HOOKKIT_PROJECT_INSTALL: "",
  });
  if (failure === undefined && stdout === "{}") return [ok("The hook command runs and answers")];
  const cause = failure ??
    `it answers ${JSON.stringify(stdout.slice(0, 200))}, not {}. ${stderr}`.trim();
  return [
    broken(`The hook command fails: ${cause}`, scope === "team" ? "Put hookkit on PATH" : fix),
  ];
}

function checkPlugin(installer: Installer, { scope, fix }: Install): Finding[] {
  const plugin = scope === "team" ? undefined : installer.plugin?.(targetFor(scope));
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
