import { type Amount, parseAmount } from "../lib/budget/amount.ts";
import { mergeConfig, nestConfig, USER_KEYS } from "../lib/config/config.ts";
import type { Config } from "../lib/config/defaults.ts";
import { parseConfig } from "../lib/config/parse_config.ts";
import type { ConfigFile } from "../lib/config/schema.ts";
import { messageOf } from "../lib/json.ts";
import { parentOf, resolvePath } from "../lib/paths.ts";
import { readText } from "./files.ts";
import { configFolder } from "./folders.ts";

const MAX_CONFIG_BYTES = 1 << 20;

/** The settings for a project, and what is wrong with them. What is right still applies. */
export interface Settings {
  config: Config;
  problems: string[];
  /** Why `HOOKKIT_BUDGET` cannot be read. */
  badBudget?: string;
}

/** Reads the user's file, and the project's in this folder and every one above it. */
export function loadConfig(project: string, runBudget: string | undefined): Settings {
  const problems: string[] = [];

  function read(path: string, isUsers = false): ConfigFile {
    const { settings, problems: found } = readConfigFile(path);
    for (const key of isUsers ? [] : USER_KEYS) {
      if (settings.budget?.[key]) found.push(`budget.${key} counts only in the user's file`);
    }
    problems.push(...found.map((problem) => `${path}: ${problem}`));
    return settings;
  }

  function readProjects(folder: string): ConfigFile {
    const settings = read(resolvePath(folder, ".hookkit.jsonc"));
    return { ...settings, sentinels: settings.sentinels?.map((rule) => ({ ...rule, folder })) };
  }

  const user = read(`${configFolder()}/config.jsonc`, true);
  const nested = foldersDownTo(project).map(readProjects).reduce(nestConfig, {});
  let [forThisRun, badBudget]: [Amount?, string?] = [];
  try {
    if (runBudget) forThisRun = parseAmount(runBudget);
  } catch (error) {
    problems.push(badBudget = `HOOKKIT_BUDGET: ${messageOf(error)}`);
  }
  return { config: mergeConfig(user, nested, forThisRun), problems, badBudget };
}

function foldersDownTo(folder: string): string[] {
  if (folder === "") return [];
  const parent = parentOf(folder);
  return parent === folder ? [folder] : [...foldersDownTo(parent), folder];
}

function readConfigFile(path: string): { settings: ConfigFile; problems: string[] } {
  try {
    const file = Deno.statSync(path);
    if (!file.isFile) throw new Error("it is not a file");
    if (file.size > MAX_CONFIG_BYTES) throw new Error("it is larger than 1 MB");
    return parseConfig(readText(path) ?? "");
  } catch (error) {
    return {
      settings: {},
      problems: error instanceof Deno.errors.NotFound ? [] : [messageOf(error)],
    };
  }
}
