import type { Config } from "../../lib/config/config.ts";
import { decideResults } from "../../lib/decide.ts";
import type { Action, Event } from "../../lib/event.ts";
import type { Gate } from "../../lib/features.ts";
import { messageOf } from "../../lib/json.ts";
import { parentOf } from "../../lib/paths.ts";
import { logFault } from "../state/faults.ts";

/** Cuts oversized results and saves their originals. A notice never names a file that is not there. */
export function shortenResults(events: Event[], config: Config, can: Gate): Action[] {
  const cuts = decideResults(events, config, can);
  try {
    for (const { save } of cuts) {
      if (save === undefined) continue;
      Deno.mkdirSync(parentOf(save.path), { recursive: true, mode: 0o700 });
      Deno.writeTextFileSync(save.path, save.text, { mode: 0o600 });
    }
  } catch (error) {
    logFault(`Cannot save the original of a shortened result: ${messageOf(error)}`);
    const unsaved = events.map((event) =>
      event.kind === "tool" && event.output
        ? { ...event, output: { ...event.output, saveAs: undefined } }
        : event
    );
    return decideResults(unsaved, config, can);
  }
  return cuts.map(({ kind, texts }) => ({ kind, texts }));
}
