import manifest from "../../deno.json" with { type: "json" };
import { messageOf } from "../../lib/json.ts";
import { parentOf, resolvePath } from "../../lib/paths.ts";
import { isGuessed } from "../../lib/prices/price.ts";
import { formatTime } from "../../lib/quantity.ts";
import { readArguments } from "../cli/arguments.ts";
import { loadConfig } from "../config.ts";
import { realFolder, unlessMissing } from "../files.ts";
import { stateFolder, variable } from "../folders.ts";
import { checkHost } from "../install/check_host.ts";
import { checkInstall, installCommand } from "../install/check_install.ts";
import { broken, type Finding, ok, renderFindings, warning } from "../install/findings.ts";
import { HOST_FLAG, installerFor, INSTALLERS } from "../install/hosts.ts";
import { readLog } from "../store/log.ts";
import { migrate } from "../store/migrate.ts";
import { listRuns } from "../store/runs.ts";
import { systemServices } from "../system.ts";

export const help = `Checks that hookkit works in this folder, and says how to mend what does not.
Exits 1 when something is broken.

Usage: hookkit doctor [${HOST_FLAG}] [--json]

  --host  Check this agent only. Default: each one that hookkit is installed for
  --json  Print { ok, version, findings: [{ subject, level, text, fix }] }

Example:
  hookkit doctor --host claude`;

const FAULTS_SHOWN = 5;
const DAY_MS = 24 * 3_600_000;

export async function run(args: string[]): Promise<number> {
  const { values, switches } = readArguments(args, { values: ["host"], switches: ["json"] });
  const chosen = installerFor(values.host);
  const report = new Map<string, Finding[]>();
  const converting = await attempt(() =>
    migrate(systemServices().store, Date.now()).then(() => [])
  );
  for (const installer of values.host ? [chosen] : INSTALLERS) {
    const findings = await checkInstall(installer);
    if (findings.length === 0) continue;
    report.set(installer.host, [...findings, ...await attempt(() => checkHost(installer))]);
  }
  if (report.size === 0) {
    const text = `hookkit is not installed for ${chosen.title}`;
    report.set(chosen.host, [broken(text, installCommand(chosen.host, "user"))]);
  }
  report.set("config", await attempt(checkConfig));
  report.set("state", [
    checkStateFolder(),
    ...converting,
    ...await attempt(checkRuns),
    ...await attempt(checkFaults),
  ]);

  const findings = [...report].flatMap(([subject, list]) =>
    list.map((one) => ({ subject, ...one }))
  );
  const healthy = findings.every(({ level }) => level !== "broken");
  if (switches.json) {
    console.log(JSON.stringify({ ok: healthy, version: manifest.version, findings }, null, 2));
  } else {
    for (const [subject, list] of report) console.log(`${subject}\n${renderFindings(list)}`);
  }
  return healthy ? 0 : 1;
}

/** One check that cannot run must not hide the others. */
async function attempt(check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [broken(messageOf(error), "Make that path readable")];
  }
}

function checkConfig(): Finding[] {
  const findings = loadConfig(realFolder("."), variable("HOOKKIT_BUDGET")).problems
    .map((problem) => broken(problem, "Correct it; until then it has no effect"));
  if (variable("HOOKKIT_OFF") === "1") {
    findings.push(broken("HOOKKIT_OFF is set, so every hook is silent", "unset HOOKKIT_OFF"));
  }
  return findings.length > 0 ? findings : [ok("No errors")];
}

function checkStateFolder(): Finding {
  const folder = resolvePath(Deno.cwd(), stateFolder());
  try {
    let dir = folder;
    while (dir !== parentOf(dir) && !unlessMissing(() => Deno.statSync(dir))) dir = parentOf(dir);
    const probe = Deno.makeTempFileSync({ dir });
    try {
      Deno.writeTextFileSync(probe, "A full disk can still make an empty file.");
    } finally {
      Deno.removeSync(probe);
    }
    return ok(`${folder} can be written`);
  } catch (error) {
    const fix = "Make it writable, or set HOOKKIT_STATE_DIR to a folder that is";
    return broken(`${folder} cannot be written: ${messageOf(error)}`, fix);
  }
}

/** Names the models of the last week that were priced by a guess, and any run that cannot be read. */
function checkRuns(): Finding[] {
  const findings: Finding[] = [];
  const { prices } = loadConfig("", undefined).config.budget;
  const onSkipped = (why: string): void => void findings.push(warning(why, "Upgrade hookkit"));
  const models = [...listRuns(systemServices().store, Date.now() - 7 * DAY_MS, onSkipped)]
    .flatMap(({ ledger }) => ledger.counters.session?.totals ?? []).flatMap(({ model }) =>
      model ?? []
    );
  for (const model of new Set(models.filter((model) => isGuessed(model, prices)))) {
    findings.push(
      warning(
        `The price of ${JSON.stringify(model)} is a guess`,
        "Set it in budget.prices, in the user's config",
      ),
    );
  }
  return findings;
}

function checkFaults(): Finding[] {
  const { store } = systemServices();
  const faults = readLog(store, "faults", Date.now() - DAY_MS).reverse();
  if (faults.length === 0) return [ok("No faults in the last day")];
  return faults.slice(0, FAULTS_SHOWN).map(({ at, version = "0.1.0", message }, index) =>
    warning(
      `Fault ${index + 1} of ${faults.length}, ${formatTime(at)}, hookkit ${version}: ${message}`,
      `Remove the cause that it names, or report it with its stack from ${
        store.pathOf("faults.jsonl")
      }`,
    )
  );
}
