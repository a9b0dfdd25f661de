import { gateFor } from "../../lib/core/features.ts";
import { lackedBy } from "../../lib/own/handlers.ts";
import { readArguments } from "../cli/arguments.ts";
import { ownFolder, variable } from "../folders.ts";
import { type Finding, ok, warning } from "../install/findings.ts";
import type { Installer, OwnHook } from "../install/installer.ts";
import {
  attempt,
  checkFaults,
  checkHosts,
  checkStateFolder,
  printReport,
} from "../install/report.ts";
import { checkVersion } from "../install/run_program.ts";
import { fileStore } from "../store/file_store.ts";

export async function run(args: string[], own: OwnHook): Promise<number> {
  const { values, switches } = readArguments(args, { values: ["host"], switches: ["json"] });
  const report = await checkHosts(values.host, (host) => checkHandlers(host, own), own);
  const folder = ownFolder(own.name);
  const faults = await attempt(() => checkFaults(fileStore(folder)));
  report.set("state", [checkStateFolder(folder), ...faults]);
  return printReport(report, switches.json);
}

async function checkHandlers({ host, title }: Installer, own: OwnHook): Promise<Finding[]> {
  const { installed, finding } = await checkVersion(host, title);
  const can = gateFor(host, () => variable("HOOKKIT_HOST_VERSION") ?? installed);
  const handlers = own.handlers.map((name) => {
    const lacked = lackedBy(can, name).map((key) => `"${key}"`).join(" or ");
    return lacked === "" ? ok(`${name} works`) : warning(
      `${name} works, but cannot ask for ${lacked} here`,
      "None is needed, unless the handler returns that",
    );
  });
  return [finding, ...handlers];
}
