// For `npm install -g GIT_URL`, npm runs `npm install` in a temporary clone and lets it inherit -g.
// That links the clone into the global folder, and npm would then unpack the package over itself.
const { existsSync, mkdirSync, realpathSync, unlinkSync } = require("node:fs");
const { basename } = require("node:path");

const installed = `${process.env.npm_config_global_prefix}/lib/node_modules/hookkit`;
const isInnerInstall = process.env._PACOTE_NO_PREPARE_ !== undefined;
const isLinked = existsSync(installed) && realpathSync(installed) === process.cwd();

if (isLinked && !isInnerInstall && basename(process.cwd()).startsWith("git-clone")) {
  unlinkSync(installed);
  mkdirSync(installed);
}
