import { type Config, type ConfigFile, mergeConfig } from "../lib/config/config.ts";
import { messageOf } from "../lib/json.ts";
import { parentOf, resolvePath } from "../lib/paths.ts";
import { parseConfig } from "../lib/config/parse_config.ts";
import { parseCount } from "../lib/quantity.ts";
import { readText, unlessMissing } from "./files.ts";
import { configFolder, variable } from "./folders.ts";

const MOST_CONFIG_BYTES = 1 << 20;

/** The settings for a project, and what is wrong with them. What is right still applies. */
export function loadConfig(
  project: string,
  runBudget: string | undefined = variable("HOOKKIT_BUDGET"),
): { config: Config; problems: string[] } {
  const problems: string[] = [];

  function read(path: string): ConfigFile | undefined {
    try {
      const file = unlessMissing(() => Deno.statSync(path));
      if (file === undefined) return undefined;
      if (!file.isFile) throw new TypeError("it is not a file");
      if (file.size > MOST_CONFIG_BYTES) throw new RangeError("it is larger than 1 MB");
      const parsed = parseConfig(readText(path) ?? "");
      problems.push(...parsed.problems.map((problem) => `${path}: ${problem}`));
      return parsed.settings;
    } catch (error) {
      problems.push(`${path}: ${messageOf(error)}`);
      return {};
    }
  }

  function nearest(folder: string): ConfigFile {
    const parent = parentOf(folder);
    return read(resolvePath(folder, ".hookkit.jsonc")) ??
      (parent === folder ? {} : nearest(parent));
  }

  const user = read(`${configFolder()}/config.jsonc`) ?? {};
  let tokens: number | undefined;
  try {
    if (runBudget) tokens = parseCount(runBudget);
  } catch (error) {
    problems.push(`HOOKKIT_BUDGET: ${messageOf(error)}`);
  }
  // The run's ceiling is the user's own budget, which a project cannot loosen.
  const own = tokens ? { ...user, budget: { ...user.budget, tokens } } : user;
  const config = mergeConfig(own, project === "" ? {} : nearest(project));
  if (tokens) config.budget.tokens = tokens;
  return { config, problems };
}
