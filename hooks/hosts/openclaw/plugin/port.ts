import { execFile } from "node:child_process";
import { readFile, rename, writeFile } from "node:fs/promises";
import { env as inherited, pid } from "node:process";
import { promisify } from "node:util";
import type { JsonObject } from "../../../../lib/json.ts";
import type { Port } from "../../../in_process/port.ts";
import type { Api } from "./api.ts";

// The installer defines this at the top of the file.
declare const HOOKKIT_EXECUTABLE: string;

/** OpenClaw gives up on a hook after 15 seconds, and then refuses the tool call. */
const TIME_LIMIT_MS = 10_000;

/** `fault` is an earlier one, which the executable logs for `doctor`. */
export function portFor(api: Api, payload: JsonObject, fault = ""): Port {
  return {
    read: (path) => readFile(path, "utf8"),
    async write(path, text) {
      // With no transcript to rebuild it from, an account must never be left half-written.
      await writeFile(`${path}.${pid}.tmp`, text, { mode: 0o600 });
      await rename(`${path}.${pid}.tmp`, path);
    },
    async ask(metering, withEvent) {
      const env = {
        ...inherited,
        HOOKKIT_METERING: metering,
        HOOKKIT_IN_PROCESS_FAULT: fault,
        HOOKKIT_OPENCLAW_VERSION: api.runtime.version,
      };
      const options = { env, timeout: TIME_LIMIT_MS, maxBuffer: Infinity, windowsHide: true };
      const run = promisify(execFile)(HOOKKIT_EXECUTABLE, ["hook", "--host", "openclaw"], options);
      const { session, project } = payload;
      // If the pipe breaks, how the program ended says more.
      run.child.stdin!.on("error", () => {});
      run.child.stdin!.end(JSON.stringify(withEvent ? payload : { session, project }));
      const { stdout, stderr } = await run;
      if (stderr) api.logger.error(stderr.trim());
      return stdout;
    },
  };
}
