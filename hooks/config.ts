import { type Config, type ConfigFile, mergeConfig } from "../lib/config/config.ts";
import { parseConfig } from "../lib/config/parse_config.ts";
import { messageOf } from "../lib/json.ts";
import { parentOf } from "../lib/paths.ts";
import { parseCount } from "../lib/quantity.ts";
import { readText, unlessMissing } from "./files.ts";
import { configFolder, variable } from "./folders.ts";

const MAX_CONFIG_BYTES = 1 << 20;

/** The settings for a project, and what is wrong with them. What is right still applies. */
export interface Settings {
  config: Config;
  problems: string[];
}

/** A file's text, or why it cannot be read. */
type Source = { path: string; text: string } | { path: string; problem: string };

export function loadConfig(
  project: string,
  runBudget: string | undefined = variable("HOOKKIT_BUDGET"),
): Settings {
  const user = sourceAt(`${configFolder()}/config.jsonc`);
  const nearest = project === "" ? undefined : nearestSource(project);
  return settingsOf(user, nearest, runBudget);
}

function sourceAt(path: string): Source | undefined {
  try {
    const file = unlessMissing(() => Deno.statSync(path));
    if (file === undefined) return undefined;
    if (!file.isFile) return { path, problem: "it is not a file" };
    if (file.size > MAX_CONFIG_BYTES) return { path, problem: "it is larger than 1 MB" };
    return { path, text: readText(path) ?? "" };
  } catch (error) {
    return { path, problem: messageOf(error) };
  }
}

/** `folder` is resolved, so only a root ends in a slash. */
function nearestSource(folder: string): Source | undefined {
  const source = sourceAt(`${folder}${folder.endsWith("/") ? "" : "/"}.hookkit.jsonc`);
  if (source) return source;
  const parent = parentOf(folder);
  return parent === folder ? undefined : nearestSource(parent);
}

function settingsOf(
  userSource: Source | undefined,
  projectSource: Source | undefined,
  runBudget: string | undefined,
): Settings {
  const problems: string[] = [];

  function parse(source: Source | undefined): ConfigFile {
    if (source === undefined) return {};
    const parsed = "text" in source
      ? parseConfig(source.text)
      : { settings: {}, problems: [source.problem] };
    problems.push(...parsed.problems.map((problem) => `${source.path}: ${problem}`));
    return parsed.settings;
  }

  const user = parse(userSource);
  let tokens: number | undefined;
  try {
    if (runBudget) tokens = parseCount(runBudget);
  } catch (error) {
    problems.push(`HOOKKIT_BUDGET: ${messageOf(error)}`);
  }
  // The run's ceiling is the user's own budget, which a project cannot loosen.
  const own = tokens ? { ...user, budget: { ...user.budget, tokens } } : user;
  const config = mergeConfig(own, parse(projectSource));
  if (tokens) config.budget.tokens = tokens;
  return { config, problems };
}
