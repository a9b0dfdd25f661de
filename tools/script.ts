// Builds, then runs a script of tests/ as a test is run: with its folder's pins, and no network.
import { basename, dirname } from "node:path";
import { build } from "./build.ts";
import { deno } from "./deno.ts";
import { fetchPins, sealed } from "./sealed.ts";
import { run, runTask, show } from "./shell.ts";

await runTask(async () => {
  const [script] = Deno.args;
  await build();
  await fetchPins(basename(dirname(script)));
  await run(await deno("cache", script));
  return await show(await sealed(await deno("run", "--allow-all", ...Deno.args)));
});
