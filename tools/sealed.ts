import { existsSync } from "node:fs";
import { nodeProgram, pinnedPackage } from "./cache.ts";
import { type CommandLine, ROOT, works } from "./shell.ts";

/** Fetches what a suite's `pins.json` lists, npm packages and `node=VERSION`, before it is sealed. */
export async function fetchPins(suite: string): Promise<void> {
  const list = `${ROOT}/tests/${suite}/pins.json`;
  if (!existsSync(list)) return;
  for (const pin of JSON.parse(await Deno.readTextFile(list))) {
    await (pin.startsWith("node=") ? nodeProgram(pin.split("=")[1]) : pinnedPackage(pin));
  }
}

/** Wraps a command so that it can reach loopback and nothing else, where the system allows. */
export async function sealed(command: CommandLine): Promise<CommandLine> {
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  for (const flags of ["-n", "-rn"]) {
    const wrapper: CommandLine = ["unshare", flags, "sh", "-c", script, "sh"];
    if (await works([...wrapper, "true"])) return [...wrapper, ...command];
  }
  console.error("Cannot make a network namespace here: running without one.");
  return command;
}
