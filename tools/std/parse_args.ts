// Stands in for @std/cli/parse-args.
import minimist from "npm:minimist@1.2.8";

interface ParseOptions {
  string?: string[];
  boolean?: string[];
  unknown?: (arg: string) => unknown;
}

export function parseArgs(
  args: readonly string[],
  options: ParseOptions = {},
): Record<string, unknown> & { _: (string | number)[] } {
  return minimist(args, options);
}
