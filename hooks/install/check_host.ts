import { ALWAYS, type Feature, FEATURES, supports } from "../../lib/core/features.ts";
import { formatTime } from "../../lib/quantity.ts";
import { lastSeen } from "../engine/sessions.ts";
import { variable } from "../folders.ts";
import { systemServices } from "../system.ts";
import { FEATURE_TITLES } from "./feature_titles.ts";
import { type Finding, ok, warning } from "./findings.ts";
import type { Installer } from "./installer.ts";
import { checkVersion } from "./run_program.ts";

/** Reports a host's version, the route that its last session took, and what it cannot do. */
export async function checkHost({ host, title, nextStep }: Installer): Promise<Finding[]> {
  const { installed, finding } = await checkVersion(host, title);
  const seen = lastSeen(systemServices().store, host);
  const route = seen?.inProcess ? "in process" : "through command hooks";
  const findings = [
    finding,
    seen
      ? ok(`Last session: ${formatTime(seen.at)}, version ${seen.version ?? "unknown"}, ${route}`)
      : warning("No session has called hookkit yet", `If you just installed, ${nextStep}`),
  ];
  const version = variable("HOOKKIT_HOST_VERSION") ?? seen?.version ?? installed;
  const features = Object.entries(FEATURES[host]) as [Feature, string][];
  const lacking = features.filter(([name, first]) =>
    first !== ALWAYS && !supports(host, name, version)
  );
  for (const [name, first] of lacking) {
    findings.push(warning(
      `${FEATURE_TITLES[name]} need ${title} ${first}; you have ${version ?? "an unknown version"}`,
      version ? `Update ${title}` : `To learn the version, ${nextStep}`,
    ));
  }
  return findings;
}
