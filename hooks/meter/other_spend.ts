// Spend that belongs to no request we saw: web searches, an advisor, a retry, a side question.

import { isActive } from "../../lib/budget/agents.ts";
import { inFlightCost } from "../../lib/budget/forecast.ts";
import type { Ledger } from "../../lib/budget/ledger.ts";
import { MAIN } from "../../lib/core/event.ts";
import { priceOf } from "../../lib/prices/price.ts";
import { NO_DOLLARS } from "../../lib/spend/reconcile.ts";
import { OTHER, type Spend } from "../../lib/spend/spend.ts";
import { NO_USAGE } from "../../lib/spend/usage.ts";
import type { Client } from "../store/records.ts";

export interface Reading {
  pid: string;
  session: string;
  /** The host's dollars for the whole session, if this message has them. */
  usd?: number;
  /** What this message has counted. */
  spends: Spend[];
  now: number;
}

/**
 * Follows the host's own dollars. What they have beyond the requests we saw is booked with an
 * estimate of its tokens, which stands until the host's token totals arrive.
 */
export function otherSpend(client: Client, ledger: Ledger, reading: Reading): Spend[] {
  const { pid, session, usd, spends, now } = reading;
  const { gauge } = client;
  if (gauge?.session !== session || client.metering === undefined) {
    client.gauge = usd === undefined ? undefined : { session, explained: usd, other: 0 };
    return [];
  }
  for (const spend of spends) gauge.explained += priceOf(spend);
  if (usd === undefined) return [];

  // The host's total may already hold requests whose answers we have yet to hear of.
  const own = ledger.agents.filter((agent) => agent.client === pid && isActive(agent, now));
  const inFlight = own.reduce(
    (sum, agent) => sum + inFlightCost(ledger, agent, (usage, model) => priceOf({ usage, model })),
    0,
  );
  const most = usd - gauge.explained;
  const other = Math.min(most, Math.max(most - inFlight, gauge.other));
  const change = other - gauge.other;
  if (Math.abs(change) < NO_DOLLARS) return [];

  const model = own.find(({ id }) => id === MAIN)?.model ?? ledger.agents[0].model ?? "unknown";
  const usdPerToken = priceOf({ usage: { ...NO_USAGE, input: 1 }, model });
  const tokensOf = (dollars: number): number => Math.round(Math.max(0, dollars) / usdPerToken);
  const usage = { ...NO_USAGE, input: tokensOf(other) - tokensOf(gauge.other) };
  gauge.other = other;
  return [{ agent: OTHER, at: now, kind: "estimate", usage, usd: change }];
}
