// The entry of the OpenClaw plugin.

import { env } from "node:process";
import type { Api } from "./api.ts";
import { keepPrivate } from "./private.ts";
import { guardSessions } from "./guard.ts";

export default {
  id: "hookkit",
  register(api: Api): void {
    // Turning the guards off is no reason to store what the user takes for private.
    if (api.pluginConfig?.private === true) keepPrivate(api);
    if (env.HOOKKIT_OFF !== "1") guardSessions(api);
  },
};
