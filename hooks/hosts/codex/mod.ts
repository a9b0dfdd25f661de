export { read } from "./payload.ts";
export { reply } from "./reply.ts";
export { transcripts } from "./transcript.ts";
export { version } from "./version.ts";
