import { messageOf } from "../../lib/json.ts";
import { printable } from "../../lib/printable.ts";

/** One change to the disk. All are planned before any is made, so a refusal changes nothing. */
export interface Step {
  /** What it does, such as `update FILE`. */
  text: string;
  /** What `--dry-run` shows besides. */
  details?: string[];
  apply(): void;
}

/** Takes the steps in order and names each, or only shows them. */
export function takeSteps(steps: Step[], dryRun: boolean): void {
  for (const { text, details = [], apply } of steps) {
    try {
      if (!dryRun) apply();
    } catch (error) {
      throw new Error(`Cannot ${text}: ${messageOf(error)}`);
    }
    const lines = dryRun ? [`Would ${text}`, ...details.map((line) => `  ${line}`)] : [`  ${text}`];
    console.log(lines.map(printable).join("\n"));
  }
}
