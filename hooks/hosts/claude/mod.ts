import type { Host } from "../host.ts";
import { inheritedTotal } from "./fork.ts";
import { read } from "./read.ts";
import { reply } from "./reply.ts";
import { transcripts } from "./transcript.ts";
import { version } from "./version.ts";

export const claude: Host = {
  read,
  reply,
  transcripts: { ...transcripts, inheritedTotal },
  version,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
};
