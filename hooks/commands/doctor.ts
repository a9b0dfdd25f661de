import { isGuessed } from "../../lib/prices/price.ts";
import { readArguments } from "../cli/arguments.ts";
import { loadConfig } from "../config.ts";
import { realFolder } from "../files.ts";
import { stateFolder, variable } from "../folders.ts";
import { checkHost } from "../install/check_host.ts";
import { broken, type Finding, ok, warning } from "../install/findings.ts";
import { HOST_FLAG } from "../install/hosts.ts";
import {
  attempt,
  checkFaults,
  checkHosts,
  checkStateFolder,
  printReport,
} from "../install/report.ts";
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

const DAY_MS = 24 * 3_600_000;

export async function run(args: string[]): Promise<number> {
  const { values, switches } = readArguments(args, { values: ["host"], switches: ["json"] });
  const converting = await attempt(() =>
    migrate(systemServices().store, Date.now()).then(() => [])
  );
  const report = await checkHosts(values.host, checkHost);
  report.set("config", await attempt(checkConfig));
  report.set("state", [
    checkStateFolder(stateFolder()),
    ...converting,
    ...await attempt(checkRuns),
    ...await attempt(() => checkFaults(systemServices().store)),
  ]);

  return printReport(report, switches.json);
}

function checkConfig(): Finding[] {
  const findings = loadConfig(realFolder("."), variable("HOOKKIT_BUDGET")).problems
    .map((problem) => broken(problem, "Correct it; until then it has no effect"));
  if (variable("HOOKKIT_OFF") === "1") {
    findings.push(broken("HOOKKIT_OFF is set, so every hook is silent", "unset HOOKKIT_OFF"));
  }
  return findings.length > 0 ? findings : [ok("No errors")];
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
