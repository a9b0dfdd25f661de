// Puts the executable in the launcher's place, so that a hook which calls it by name starts no Node.
const { linkSync, renameSync } = require("node:fs");

// On Windows, and under other package managers, the command is a script that runs Node on that file.
if (process.platform !== "win32" && /^npm\//.test(process.env.npm_config_user_agent)) {
  try {
    linkSync(require("./native.cjs")(), `${__dirname}/hookkit.new`);
    renameSync(`${__dirname}/hookkit.new`, `${__dirname}/hookkit`);
  } catch (error) {
    console.error(`The hookkit command will start through Node: ${error.message}`);
  }
}
