// With no path: every check and the everyday suites. With paths: only those tests.
import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { build } from "./build.ts";
import { deno } from "./deno.ts";
import { fetchPins, sealed } from "./sealed.ts";
import { ROOT, run, runTask, show } from "./shell.ts";

const SUITES = ["tests/unit", "tests/process", "tests/claude", "examples"];
const CHECKS = [["fmt", "--check"], ["lint"], [
  "check",
  "*.ts",
  "lib",
  "hooks",
  "tools",
  "examples",
]];

const total = { passed: 0, failed: 0 };

async function runTests(args: string[]): Promise<void> {
  const flags = ["--no-check", "--permit-no-files", ...args];
  // Fetches the imports, which a sealed run cannot.
  await run(await deno("test", "--no-run", ...flags));
  const report = await Deno.makeTempFile({ suffix: ".xml" });
  const code = await show(await sealed(await deno("test", `--junit-path=${report}`, ...flags)));
  const xml = await Deno.readTextFile(report);
  await Deno.remove(report);
  const count = (pattern: RegExp) => xml.match(pattern)?.length ?? 0;
  const failed = count(/<(failure|error)\b/g);
  total.passed += count(/<testcase\b/g) - count(/<skipped\b/g) - failed;
  total.failed += Math.max(failed, code === 0 ? 0 : 1);
}

async function test(args: string[]): Promise<void> {
  const everything = args.length === 0;
  for (const [subcommand, ...rest] of everything ? CHECKS : []) {
    if (await show(await deno(subcommand, ...rest)) !== 0) total.failed++;
  }
  await build();
  if (everything) await runTests(["--doc", "mod.ts", "lib"]);

  const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
  const named = firstFlag < 0 ? args : args.slice(0, firstFlag);
  const missing = named.find((path) => !existsSync(path));
  if (missing) throw new Error(`Cannot run the tests in ${JSON.stringify(missing)}: no such path`);
  const paths = named.length > 0 ? named : SUITES.filter((path) => existsSync(path));
  for (const path of paths) await fetchPins(relative(ROOT, resolve(path)).split(/[\\/]/)[1]);
  await runTests(["--allow-all", "--parallel", ...paths, ...args.slice(named.length)]);
}

await runTask(async () => {
  await test(Deno.args).catch((error) => {
    console.error(error.message);
    total.failed++;
  });
  console.log(`${total.passed} passed, ${total.failed} failed`);
  return total.failed === 0 ? 0 : 1;
});
