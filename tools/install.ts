// Builds hookkit, copies it out of the checkout, and passes the arguments on to `hookkit install`.
import { basename, delimiter, join } from "node:path";
import { replaceFile } from "../hooks/files.ts";
import { homeFolder, variable } from "../hooks/folders.ts";
import { build, EXECUTABLE } from "./build.ts";
import { runTask } from "./shell.ts";

await runTask(async () => {
  await build();
  const folder = variable("HOOKKIT_BIN_DIR") ?? join(homeFolder(), ".local", "bin");
  const installed = join(folder, basename(EXECUTABLE));
  await Deno.mkdir(folder, { recursive: true });
  replaceFile(installed, (temporary) => Deno.copyFileSync(EXECUTABLE, temporary));
  console.log(`Copied hookkit to ${installed}`);
  if (!variable("PATH")?.split(delimiter).includes(folder)) {
    console.log(`Add ${folder} to your PATH to run it by name.`);
  }
  const options = { args: ["install", ...Deno.args], cwd: variable("INIT_CWD") };
  return (await new Deno.Command(installed, options).spawn().status).code;
});
