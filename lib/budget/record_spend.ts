import { OTHER, type Spend } from "../spend/spend.ts";
import { addSpend } from "../spend/totals.ts";
import { addUsage, contextOf } from "../spend/usage.ts";
import { type Budget, countsAs } from "./budget.ts";
import { MAX_DRIFT } from "./forecast.ts";
import { type Agent, countersOf, draftOf, findAgent, type Ledger, newAgent } from "./ledger.ts";

/** Tells whether a budget was running when a request was made. */
export function isWithin(budget: Pick<Budget, "startedAt" | "endsAt">, spend: Spend): boolean {
  return budget.startedAt <= spend.at && spend.at <= (budget.endsAt ?? Infinity);
}

/**
 * Counts requests against every budget that was running when they were made. `client` tells the
 * main agents apart where two processes spend on one ledger.
 *
 * @example
 * ```ts
 * import { emptyLedger, recordSpend } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * const budget = { id: "nightly", scope: { ledger: "s1" }, ceiling: 1000, startedAt: 0 };
 * const usage = { input: 90, output: 10, cacheRead: 0, cacheWrite: 0 };
 * const ledger = recordSpend(emptyLedger(), [{ agent: "lead", at: 1, usage }], [budget]);
 * assertEquals(ledger.counters.nightly.totals[0].usage, usage);
 * ```
 */
export function recordSpend(
  before: Ledger,
  spends: Iterable<Spend>,
  budgets: Budget[],
  client?: string,
): Ledger {
  const ledger = draftOf(before);
  const counting = budgets.filter((budget) => countsAs(budget) === budget.id);
  let agent: Agent | undefined;
  for (const spend of spends) {
    for (const { id } of counting.filter((budget) => isWithin(budget, spend))) {
      const counters = countersOf(ledger, id);
      ledger.counters[id] = { ...counters, totals: addSpend(counters.totals, spend) };
    }
    if (spend.agent === OTHER) continue;
    if (agent?.id !== spend.agent) agent = findAgent(ledger, spend.agent, client);
    // Its transcript can be read before any event of its own.
    if (!agent) ledger.agents.push(agent = newAgent(spend.agent, "finished", spend.at, client));
    learnSize(agent, spend);
  }
  return ledger;
}

function learnSize(agent: Agent, { usage, model, kind = "turn" }: Spend): void {
  agent.spent = addUsage(agent.spent, usage);
  if (kind === "more" && agent.last) agent.last = addUsage(agent.last, usage);
  if (kind !== "turn") return;

  const [added = 0, ...inFlight] = agent.inFlight;
  if (agent.last) {
    const unforeseen = contextOf(usage) - contextOf(agent.last) - agent.last.output - added;
    agent.drift = Math.min(MAX_DRIFT, Math.max(unforeseen, Math.floor((agent.drift ?? 0) / 2)));
  } else agent.first = usage;
  Object.assign(agent, { last: usage, inFlight, stepped: undefined, model: model ?? agent.model });
  agent.requests++;
}
