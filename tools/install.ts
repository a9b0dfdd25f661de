// Builds hookkit, copies it out of the checkout, and passes the arguments on to `hookkit install`.
import { parentOf } from "../lib/paths.ts";
import { variable } from "../hooks/folders.ts";
import { homeOf, isOnPath, replaceProgram } from "../hooks/install/programs.ts";
import { build, EXECUTABLE } from "./build.ts";
import { runTask } from "./shell.ts";

await runTask(async () => {
  await build();
  const installed = homeOf("hookkit");
  const folder = parentOf(installed);
  replaceProgram(EXECUTABLE, installed);
  console.log(`Copied hookkit to ${installed}`);
  if (!isOnPath(folder)) {
    console.log(`Add ${folder} to your PATH to run it by name.`);
  }
  const options = { args: ["install", ...Deno.args], cwd: variable("INIT_CWD") };
  return (await new Deno.Command(installed, options).spawn().status).code;
});
