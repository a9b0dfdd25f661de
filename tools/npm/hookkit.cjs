#!/usr/bin/env node
// The `hookkit` command, where link.cjs has not put the executable itself in this file's place.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

function fail(error) {
  console.error(`Cannot start hookkit: ${error.message}`);
  process.exit(1);
}

try {
  const child = spawn(require("./native.cjs")(), process.argv.slice(2), { stdio: "inherit" });
  // A terminal sends Ctrl-C to the child by itself.
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", fail);
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
} catch (error) {
  fail(error);
}
