import type { WorkflowEnd } from "../../../lib/core/event.ts";
import { truncateText } from "../../../lib/truncate/text.ts";
import { unlessMissing } from "../../files.ts";
import { scanRows } from "../../meter/scan.ts";
import { linesWith } from "../../meter/sieve.ts";

const MAX_RESULT_CHARS = 20_000;

/** Reads the notification of a workflow's end. Gives `undefined` for any other. */
export function workflowEndOf(
  notification: string,
  transcript: string | undefined,
): WorkflowEnd | undefined {
  const [resume, run] = [...notification.matchAll(
    /Workflow\(\{scriptPath: .*?resumeFromRunId: ['"](wf_[\w-]+)['"].*?\}\)/g,
  )].at(-1) ?? [];
  if (run === undefined) return undefined;
  const journal = transcript?.replace(/\.jsonl$/, `/subagents/workflows/${run}/journal.jsonl`);
  const lost: string[] = [];
  if (journal) {
    unlessMissing(() =>
      scanRows(journal, 0, linesWith(['"type":"result"']), ({ result }) => {
        const json = JSON.stringify(result ?? "");
        if (result && !notification.includes(json.slice(1, -1))) lost.push(json);
      })
    );
  }
  const results =
    truncateText(lost.join("\n"), { maxChars: MAX_RESULT_CHARS, savedAt: journal }).text;
  return { resume, results: results || undefined };
}
