// The one place that chooses between the real @std packages and the stand-ins in std/.
import manifest from "../deno.json" with { type: "json" };
import { type CommandLine, runTask, show } from "./shell.ts";

const STAND_INS = {
  "@std/assert": "assert.ts",
  "@std/cli/parse-args": "parse_args.ts",
  "@std/jsonc": "jsonc.ts",
  "@std/semver": "semver.ts",
};

const RESOLVE_IMPORTS = "bench bundle cache check doc eval info run test".split(" ");

function jsrAnswers(): Promise<boolean> {
  const request = { method: "HEAD", signal: AbortSignal.timeout(5000) };
  return fetch("https://jsr.io/@std/semver/meta.json", request).then(({ ok }) => ok, () => false);
}

async function chooseStd(): Promise<string> {
  const real = await jsrAnswers();
  if (!real) console.error("JSR does not answer: using the stand-ins for @std in tools/std/.");
  return real ? "jsr" : "stand-ins";
}

let chosen: Promise<string> | undefined;

/** Asks JSR once. The answer goes into the environment, so that child tasks share it. */
export async function usesStandIns(): Promise<boolean> {
  if (!Deno.env.get("HOOKKIT_STD")) Deno.env.set("HOOKKIT_STD", await (chosen ??= chooseStd()));
  return Deno.env.get("HOOKKIT_STD") === "stand-ins";
}

/** What the checkout's imports resolve to here. */
export async function importsHere(): Promise<Record<string, string>> {
  const imports: Record<string, string> = { ...manifest.imports };
  imports["@std/cli/parse-args"] = `${imports["@std/cli"]}/parse-args`;
  for (const [name, file] of await usesStandIns() ? Object.entries(STAND_INS) : []) {
    imports[name] = import.meta.resolve(`./std/${file}`);
  }
  return imports;
}

async function standInMap(): Promise<string> {
  const imports = await importsHere();
  return `data:application/json,${encodeURIComponent(JSON.stringify({ imports }))}`;
}

/** The command line for a subcommand of the running Deno, with imports that resolve here. */
export async function deno(subcommand: string, ...args: string[]): Promise<CommandLine> {
  const mapped = RESOLVE_IMPORTS.includes(subcommand) && await usesStandIns();
  return [
    Deno.execPath(),
    subcommand,
    ...mapped ? ["--import-map", await standInMap()] : [],
    ...args,
  ];
}

if (import.meta.main) {
  const [subcommand = "help", ...args] = Deno.args;
  await runTask(async () => show(await deno(subcommand, ...args)));
}
