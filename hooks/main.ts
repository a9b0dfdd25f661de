import * as hook from "./commands/hook.ts";

// A hook runs at every step of every agent, so the other commands are a bundle of their own.
const [name, ...args] = Deno.args;
const isHookCall = name === "hook" && !args.includes("--help") && !args.includes("-h");
const code = isHookCall ? hook.run(args) : await (await import("./cli.ts")).run(Deno.args);

// Deno caches compiled code only for a program that ends by itself.
if (code !== 0) Deno.exit(code);
