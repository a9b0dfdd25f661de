// A second opinion on Claude Code's transcripts.
import { pinnedPackage } from "../../tools/cache.ts";
import { locate } from "./world.ts";

/** The command that totals the transcripts below `CLAUDE_CONFIG_DIR`. `auto` also prices them. */
export async function ccusage(mode = "display"): Promise<string[]> {
  const program = `${await pinnedPackage("ccusage@20.0.24")}/.bin/ccusage`;
  return [locate("node"), program, ..."claude daily --json --offline --mode".split(" "), mode];
}
