import { isLongContext, type OwnPrices, priceOf } from "../prices/price.ts";
import type { Charge, Spend } from "./spend.ts";
import { addUsage, costOf, type Counts, NO_USAGE } from "./usage.ts";

/** The sum of all spends that have one price. Prices and weights are applied when it is read. */
export interface Total extends Charge {
  estimated?: boolean;
}

/** What some totals come to. */
export interface Sum {
  usage: Counts;
  usd: number;
  /** The tokens of `usage` that are a guess, and those that have no price. */
  estimated: number;
  unpriced: number;
}

/** Gives `totals` with one more spend in them. */
export function addSpend(totals: Total[], spend: Spend): Total[] {
  const { usage, model, usd } = spend;
  const fast = spend.fast || undefined;
  const long = spend.long ?? isLongContext(model, usage);
  const estimated = spend.kind === "estimate" || undefined;
  const like = totals.find((total) =>
    total.model === model && total.fast === fast && total.long === long &&
    total.estimated === estimated && (total.usd === undefined) === (usd === undefined)
  );
  const sum = {
    usage: addUsage(like?.usage ?? NO_USAGE, usage),
    usd: usd === undefined ? undefined : usd + (like?.usd ?? 0),
  };
  return [...totals.filter((total) => total !== like), { model, fast, long, estimated, ...sum }];
}

export function sumOf(totals: Total[], prices?: OwnPrices): Sum {
  const sum: Sum = { usage: NO_USAGE, usd: 0, estimated: 0, unpriced: 0 };
  for (const total of totals) {
    sum.usage = addUsage(sum.usage, total.usage);
    sum.usd += priceOf(total, prices);
    if (total.estimated) sum.estimated += costOf(total.usage);
    else if ((total.model ?? total.usd) === undefined) sum.unpriced += costOf(total.usage);
  }
  return sum;
}
