import type { Action } from "../core/decision.ts";
import { MAIN, type ToolOutput } from "../core/event.ts";
import { NO_USAGE } from "../spend/usage.ts";
import { lengthOf } from "../truncate/blocks.ts";
import { decideTruncation } from "../truncate/decide.ts";
import { type BudgetCheck, enforced } from "./check.ts";
import { requestAfter } from "./request.ts";
import { priceFor } from "./status.ts";

/** Room for a notice that names a file, and a few lines. */
const MIN_CUT_CHARS = 400;

/** Cuts a result that would make the agent's report unaffordable. */
export function decideResult(check: BudgetCheck, output: ToolOutput, tokens: number): Action[] {
  const { agent, context } = check;
  const last = agent.last ?? NO_USAGE;
  let affordable = tokens;
  for (const status of enforced(check)) {
    if (status.remaining >= 0 || (agent.id === MAIN && status.enforce !== "all")) continue;
    const price = priceFor(status.budget, context);
    const cost = price(requestAfter(last, tokens, 0), agent.model) -
      price(requestAfter(last, 0, 0), agent.model);
    if (cost > 0) affordable = Math.min(affordable, tokens * (1 + status.remaining / cost));
  }
  if (affordable >= tokens || !context.can("replaceResult")) return [];

  const chars = output.cutTo ?? lengthOf(output.result.texts);
  const maxChars = Math.max(MIN_CUT_CHARS, Math.floor(chars * affordable / tokens));
  const cut = decideTruncation(output.result, { maxChars, contextShare: 1 }, output.saveAs);
  if (cut === undefined) return [];
  agent.unsent -= Math.floor(tokens * (1 - lengthOf(cut.texts) / chars));
  return [cut];
}
