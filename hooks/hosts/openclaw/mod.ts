// Only the plugin calls the executable for this host, and it meters in process.
import type { Host } from "../host.ts";
import { read } from "./payload.ts";

export const openclaw: Host = {
  read,
  reply: (_payload, actions) => ({ actions }),
  version: (_call, env) => env("HOOKKIT_OPENCLAW_VERSION"),
  // OpenClaw keeps its sessions in a database, so no file and no row is its own.
  transcripts: { signature: /(?!)/, markers: [], request: () => undefined },
  sessionVariable: "HOOKKIT_OPENCLAW_SESSION",
};
