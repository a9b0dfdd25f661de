// Only the plugin calls for this host. OpenClaw keeps its sessions in a database, so it has no transcripts.
import type { Host } from "../host.ts";
import { read } from "./payload.ts";
import { reply } from "./reply.ts";

export const openclaw: Host = {
  read,
  reply,
  version: ({ payload }) => String(payload.version),
  sessionVariable: "HOOKKIT_OPENCLAW_SESSION",
};
