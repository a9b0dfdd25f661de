import { parse } from "@std/jsonc";
import { expandBraces } from "../glob.ts";
import { isObject, messageOf } from "../json.ts";
import { refuseDeepNesting } from "../nesting.ts";
import { parseCount, parseDuration } from "../quantity.ts";
import type { Rule } from "../sentinels/rules.ts";
import type { ConfigFile } from "./config.ts";
import { nearest } from "./nearest.ts";

/** Checks the value at `path`. It throws for a bad value, and reports bad parts of a good one. */
type Reader<T> = (value: unknown, path: string, problems: string[]) => T;

const MAX_PROBLEMS = 20;

function quote(value: unknown): string {
  return JSON.stringify(value).slice(0, 60);
}

function expected(what: string, value: unknown): never {
  throw new TypeError(`expected ${what}, not ${quote(value)}`);
}

function attempt<T>(read: Reader<T>, ...[value, path, problems]: Parameters<Reader<T>>): T[] {
  try {
    return [read(value, path, problems)];
  } catch (error) {
    problems.push(`${path}: ${messageOf(error)}`);
    return [];
  }
}

function section<T>(readers: { [Key in keyof T]: Reader<T[Key]> }): Reader<Partial<T>> {
  return (value, path, problems) => {
    if (!isObject(value)) expected("an object", value);
    const result: Partial<T> = {};
    for (const [name, field] of Object.entries(value)) {
      const at = path ? `${path}.${name}` : name;
      if (Object.hasOwn(readers, name)) {
        const key = name as keyof T;
        for (const valid of attempt(readers[key], field, at, problems)) result[key] = valid;
      } else if (problems.length < MAX_PROBLEMS) {
        const meant = nearest(name, Object.keys(readers));
        problems.push(`unknown key ${quote(at)}; did you mean "${meant}"?`);
      }
    }
    return result;
  };
}

function text(value: unknown): string {
  return typeof value === "string" && value.trim() !== "" ? value : expected("some text", value);
}

function count(least: number): Reader<number> {
  return (value) => {
    const number = typeof value === "string" ? parseCount(value) : value;
    if (typeof number === "number" && Number.isSafeInteger(number) && number >= least) {
      return number;
    }
    expected(`a whole number of at least ${least}`, value);
  };
}

function duration(value: unknown): number {
  return typeof value === "string" ? parseDuration(value) : expected('a time such as "15m"', value);
}

function share(value: unknown): number {
  if (typeof value === "number" && value > 0 && value <= 1) return value;
  expected("a number above 0 and at most 1", value);
}

function weight(value: unknown): number {
  if (typeof value === "number" && value >= 0 && value <= 1000) return value;
  expected("a number from 0 to 1000", value);
}

function enforce(value: unknown): "advise" | "workers" | "all" {
  if (value === "advise" || value === "workers" || value === "all") return value;
  expected('"advise", "workers" or "all"', value);
}

function globs(value: unknown): string[] {
  const patterns = [value].flat().map(text);
  patterns.forEach(expandBraces);
  return patterns;
}

function rules(value: unknown, path: string, problems: string[]): Rule[] {
  const trigger = section({
    command: globs,
    write: globs,
    shell: globs,
    tool: globs,
    agent: globs,
  });
  const ruleFields = section({
    setOn: trigger,
    clearOn: trigger,
    remind: text,
    staleAfter: duration,
    maxReminders: count(1),
    expiresAfter: duration,
  });
  if (!isObject(value)) expected("an object", value);
  return Object.entries(value).flatMap(([name, fields]) => {
    const rule: Reader<Rule> = (...args) => {
      const { remind, ...rest } = ruleFields(...args);
      if (remind === undefined) throw new TypeError('it needs a "remind" text');
      return { name, remind, ...rest };
    };
    return attempt(rule, fields, `${path}.${name}`, problems);
  });
}

function file(value: unknown, problems: string[]): ConfigFile {
  return section({
    $schema: text,
    budget: section({
      tokens: count(1),
      windDownAt: share,
      enforce,
      maxAgents: count(1),
      maxParallel: count(1),
      weights: section({ input: weight, output: weight, cacheRead: weight, cacheWrite: weight }),
    }),
    truncate: section({ maxChars: count(200), contextShare: share }),
    sentinels: rules,
  })(value, "", problems);
}

/** Reads a configuration file's text. Whatever is wrong is reported, and the rest still applies. */
export function parseConfig(source: string): { settings: ConfigFile; problems: string[] } {
  const problems: string[] = [];
  try {
    refuseDeepNesting(source);
    // A file that is empty or all comments sets nothing, but is not JSON.
    const isBlank = source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, "").trim() === "";
    const settings = isBlank ? {} : file(parse(source), problems);
    return { settings, problems: problems.slice(0, MAX_PROBLEMS) };
  } catch (error) {
    return { settings: {}, problems: [messageOf(error)] };
  }
}
