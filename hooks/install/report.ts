// The parts of `doctor` that hookkit shares with hooks of the user's own.
import manifest from "../../deno.json" with { type: "json" };
import { messageOf } from "../../lib/json.ts";
import { parentOf, resolvePath } from "../../lib/paths.ts";
import { formatTime } from "../../lib/quantity.ts";
import { unlessMissing } from "../files.ts";
import { readLog } from "../store/log.ts";
import type { Store } from "../store/store.ts";
import { checkInstall, installCommand } from "./check_install.ts";
import { broken, type Finding, ok, renderFindings, warning } from "./findings.ts";
import { installerFor, installersOf } from "./hosts.ts";
import type { Installer, OwnHook } from "./installer.ts";

const FAULTS_SHOWN = 5;
const DAY_MS = 24 * 3_600_000;

/** Findings by their subject. */
type Report = Map<string, Finding[]>;

/** Checks the host that is named, or else each that has an install. */
export async function checkHosts(
  host: string | undefined,
  checkHost: (installer: Installer) => Promise<Finding[]>,
  own?: OwnHook,
): Promise<Report> {
  const chosen = installerFor(host, own);
  const report: Report = new Map();
  for (const installer of host ? [chosen] : installersOf(own)) {
    const findings = await checkInstall(installer);
    if (findings.length === 0) continue;
    report.set(installer.host, [...findings, ...await attempt(() => checkHost(installer))]);
  }
  if (report.size === 0) {
    const text = `${own?.name ?? "hookkit"} is not installed for ${chosen.title}`;
    report.set(chosen.host, [broken(text, installCommand(chosen, "user"))]);
  }
  return report;
}

/** Gives the exit code. */
export function printReport(report: Report, asJson: boolean): number {
  const findings = [...report].flatMap(([subject, list]) =>
    list.map((one) => ({ subject, ...one }))
  );
  const healthy = findings.every(({ level }) => level !== "broken");
  if (asJson) {
    console.log(JSON.stringify({ ok: healthy, version: manifest.version, findings }, null, 2));
  } else {
    for (const [subject, list] of report) console.log(`${subject}\n${renderFindings(list)}`);
  }
  return healthy ? 0 : 1;
}

/** One check that cannot run must not hide the others. */
export async function attempt(check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [broken(messageOf(error), "Make that path readable")];
  }
}

export function checkStateFolder(path: string): Finding {
  const folder = resolvePath(Deno.cwd(), path);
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

export function checkFaults(store: Store): Finding[] {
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
