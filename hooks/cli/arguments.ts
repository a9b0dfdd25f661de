import { parseArgs } from "@std/cli/parse-args";
import { messageOf } from "../../lib/json.ts";

/** A command line that cannot be understood. It ends the program with exit code 2. */
export class UsageError extends Error {}

/** What each file in `commands/` exports. `run` returns the exit code. */
export interface Command {
  help: string;
  run(args: string[]): number | Promise<number>;
}

interface Arguments<Value extends string, Switch extends string> {
  words: string[];
  values: Partial<Record<Value, string>>;
  switches: Record<Switch, boolean>;
}

/** Splits a command line, and refuses any flag or word that the command does not take. */
export function readArguments<Value extends string = never, Switch extends string = never>(
  args: string[],
  takes: { words?: number; values?: Value[]; switches?: Switch[] },
): Arguments<Value, Switch> {
  const { words: maxWords = 0, values = [], switches = [] } = takes;
  const parsed: Record<string, unknown> & { _: unknown[] } = parseArgs(args, {
    string: ["_", ...values] as string[],
    boolean: switches as string[],
    unknown(arg: string) {
      if (/^-\d/.test(arg)) throw new UsageError(`${JSON.stringify(arg)} must not be negative`);
      if (/^-./.test(arg)) throw new UsageError(`unknown flag ${JSON.stringify(arg)}`);
      return true;
    },
  });
  // Deno lets only a program with every permission open /dev/stdin by name.
  const words = parsed._.map((word) => word === "/dev/stdin" ? "-" : String(word));
  if (words.length > maxWords) {
    throw new UsageError(`unexpected argument ${JSON.stringify(words[maxWords])}`);
  }
  const result = { words, values: {}, switches: {} } as Arguments<Value, Switch>;
  for (const name of switches) result.switches[name] = parsed[name] === true;
  for (const name of values) {
    const value = [parsed[name]].flat().at(-1);
    if (value === undefined) continue;
    if (typeof value !== "string" || value === "") throw new UsageError(`--${name} needs a value`);
    result.values[name] = value;
  }
  return result;
}

/** Parses an argument if it was given, and names it when it does not parse. */
export function parseValue<T>(
  name: string,
  text: string | undefined,
  parse: (text: string) => T,
): T | undefined {
  try {
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    throw new UsageError(`${name}: ${messageOf(error)}`);
  }
}

/** Makes a parser that accepts only the listed words. */
export function oneOf<T extends string>(choices: readonly T[]): (text: string) => T {
  return (text) => {
    const choice = choices.find((candidate) => candidate === text);
    if (choice !== undefined) return choice;
    throw new RangeError(`${JSON.stringify(text)} is not one of ${choices.join(", ")}`);
  };
}

/** Runs the action that a command's first word names. */
export function runAction<With>(
  [word, ...args]: string[],
  actions: Record<string, (args: string[], given: With) => number | Promise<number>>,
  given: With,
): number | Promise<number> {
  const name = parseValue("action", word, oneOf(Object.keys(actions)));
  if (name === undefined) throw new UsageError(`say which: ${Object.keys(actions).join(", ")}`);
  return actions[name](args, given);
}
