import { asText } from "../../../lib/json.ts";
import { parentOf } from "../../../lib/paths.ts";
import type { HostTotal } from "../../../lib/spend/spend.ts";
import { unlessMissing } from "../../files.ts";
import type { Notes } from "../../meter/format.ts";
import { scanRows } from "../../meter/scan.ts";
import { linesWith } from "../../meter/sieve.ts";
import { transcripts } from "./transcript.ts";

/** A fork's total goes on from the one that its source wrote after the last request it copied. */
export function inheritedTotal(transcript: string, forkedAt: number): HostTotal | undefined {
  const sieve = linesWith(transcripts.markers);
  let copied: { id?: string; source?: string } = {};
  scanRows(transcript, 0, sieve, (row) => {
    const [{ id, at = forkedAt } = {}] = transcripts.requests(row, {});
    if (at < forkedAt) copied = { id, source: asText(row.requestSessionId) };
  });
  if (!/^[\w-]+$/.test(copied.source ?? "")) return undefined;

  let [latest, total]: [string?, HostTotal?] = [];
  unlessMissing(() =>
    scanRows(`${parentOf(transcript)}/${copied.source}.jsonl`, 0, sieve, (row) => {
      const notes: Notes = {};
      latest = transcripts.requests(row, notes)[0]?.id ?? latest;
      if (latest === copied.id) total = notes.hostTotal ?? total;
    })
  );
  return total;
}
