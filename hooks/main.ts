import { answerCall } from "./call/answer.ts";
import { HOST_NAMES } from "./hosts/mod.ts";

// A hook runs at every step of every agent, so any other command line is a bundle of its own.
const line = Deno.args.join("\0");
const host = HOST_NAMES.find((name) => line === `hook\0--host\0${name}`);

if (host) {
  answerCall(() => host);
  // Exiting is quicker than ending, but only a program that ends has its compiled code cached.
  if (Date.now() % 8 !== 0) Deno.exit(0);
} else {
  const code = await (await import("./cli.ts")).run(Deno.args);
  if (code !== 0) Deno.exit(code);
}
