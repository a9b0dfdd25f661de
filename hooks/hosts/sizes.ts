import { asText } from "../../lib/json.ts";
import { textsOf } from "../../lib/truncate/content.ts";
import { CHARS_PER_TOKEN, costOf, sum } from "../../lib/truncate/limit.ts";

/** Code has fewer characters to a token than prose, and hosts add line numbers and tags. */
const DENSER = 1.1;
const TASK_CHARS = 120;

/** About how many tokens some texts add to a request. */
export function tokensOf(texts: string[]): number {
  const limit = { room: Infinity, wideCost: CHARS_PER_TOKEN };
  return Math.ceil(DENSER * sum(texts.map((text) => costOf(text, limit))) / CHARS_PER_TOKEN);
}

/** A task's name from its description or prompt. Prompts often differ only at one end. */
export function taskOf(value: unknown): string | undefined {
  const text = asText(value)?.replace(/\s+/g, " ").trim();
  if (text === undefined || text.length <= TASK_CHARS) return text;
  return `${text.slice(0, TASK_CHARS / 2)}…${text.slice(-TASK_CHARS / 2)}`.toWellFormed();
}

/** A result as one text. What has no text, such as an image, is given as JSON. */
export function resultText(result: unknown): string {
  const texts = textsOf(result ?? "");
  return texts.length > 0 ? texts.join("\n") : JSON.stringify(result);
}
