// Only the plugin calls the executable for this host, and it meters in process.
import type { Host } from "../host.ts";

export { read } from "./payload.ts";

export const reply: Host["reply"] = (_payload, actions) => ({ actions });
export const version: Host["version"] = (_call, env) => env("HOOKKIT_OPENCLAW_VERSION");
/** OpenClaw keeps its sessions in a database, so no file and no row is its own. */
export const transcripts: Host["transcripts"] = {
  signature: /(?!)/,
  marker: /(?!)/,
  request: () => undefined,
};
