import { type Charge, type HostTotal, OTHER, type Spend } from "./spend.ts";
import { addUsage, costOf, KINDS, NO_USAGE } from "./usage.ts";

/** Less than this is the rounding of floats. */
export const NO_DOLLARS = 1e-7;

/**
 * The corrections that make a session's spends add up to the host's own total: its estimates are
 * taken back, and what we did not see takes their place, at their times.
 */
export function reconcile(
  seen: Spend[],
  host: HostTotal,
  priceOf: (charge: Charge) => number,
): Spend[] {
  let unseen = { ...NO_USAGE };
  for (const kind of KINDS) unseen[kind] = host.usage[kind];
  let { usd } = host;
  let estimates: Spend[] = [];
  for (const spend of seen) {
    if (spend.kind === "estimate") estimates.push(spend);
    else {
      for (const kind of KINDS) unseen[kind] -= spend.usage[kind];
      usd -= priceOf(spend);
      // Corrections end with such a spend, and have taken back every estimate before it.
      if (spend.agent === OTHER) estimates = [];
    }
  }
  // The total is out of date, or another process has spent on the same session.
  if (seen.length === 0 || KINDS.some((kind) => unseen[kind] < 0)) return [];
  if (estimates.length + costOf(unseen) === 0 && Math.abs(usd) < NO_DOLLARS) return [];

  const takenBack = estimates.map((estimate) => ({
    ...estimate,
    usage: addUsage(NO_USAGE, estimate.usage, -1),
    usd: -priceOf(estimate),
  }));
  const places = estimates.filter((estimate) => costOf(estimate.usage) > 0);
  let estimated = places.reduce((sum, { usage }) => sum + costOf(usage), 0);
  const found = (places.length > 0 ? places : seen.slice(-1)).map(({ at, usage }): Spend => {
    const share = estimated > 0 ? costOf(usage) / estimated : 1;
    const part = { usage: { ...NO_USAGE }, usd: usd * share };
    for (const kind of KINDS) part.usage[kind] = Math.round(unseen[kind] * share);
    unseen = addUsage(unseen, part.usage, -1);
    usd -= part.usd;
    estimated -= costOf(usage);
    return { agent: OTHER, at, kind: "side", ...part };
  });
  return [...takenBack, ...found];
}
