import type { Charge } from "../spend/spend.ts";
import { contextOf, type Usage } from "../spend/usage.ts";
import { familyOf, type Listing, plainName } from "./listing.ts";
import { DEAREST, LISTINGS } from "./table.ts";

/** The user's own prices by model, in dollars for a million tokens. */
export type OwnPrices = Record<string, Usage>;

const USD_PER_SEARCH = 0.01;
/** How many times dearer it is to cache for an hour than for five minutes. */
const HOUR_PREMIUM = 1.6;

interface Match {
  name: string;
  listing: Listing;
  isGuess: boolean;
}

/** A few models are asked about, many thousands of times. */
const matches = new Map<string, Match>();

function matchOf(model: string): Match {
  let match = matches.get(model);
  if (match === undefined) {
    const name = plainName(model);
    const listed = LISTINGS.find(({ names }) => names.includes(name));
    match = { name, listing: listed ?? newestOf(familyOf(name)), isGuess: !listed };
    matches.set(model, match);
  }
  return match;
}

/** An unknown `gpt-codex-spark` is taken for a `gpt-codex`, or else for a `gpt`. */
function newestOf(family: string): Listing {
  const newest = LISTINGS.findLast(({ names }) => names.some((name) => familyOf(name) === family));
  return newest ?? (family.includes("-") ? newestOf(family.replace(/-[^-]*$/, "")) : DEAREST);
}

function ownListing(model: string, own: OwnPrices): Listing | undefined {
  const { name, listing: { fast, search } } = matchOf(model);
  const key = Object.hasOwn(own, model)
    ? model
    : Object.keys(own).find((key) => matchOf(key).name === name);
  if (key === undefined) return undefined;
  const { input, output, cacheRead, cacheWrite } = own[key];
  const forAnHour = cacheWrite * HOUR_PREMIUM;
  return { names: [name], rates: [input, output, cacheRead, cacheWrite, forAnHour], fast, search };
}

/** Tells whether one request is billed at its model's rates for a long context. */
export function isLongContext(model: string | undefined, usage: Usage): boolean {
  return model !== undefined && contextOf(usage) > (matchOf(model).listing.long?.above ?? Infinity);
}

/** Tells whether the user has set a model's price. */
export function hasOwnPrice(model: string, own: OwnPrices): boolean {
  return ownListing(model, own) !== undefined;
}

/** Tells whether a model's price is a guess: that of its family, or the dearest. */
export function isGuessed(model: string, own: OwnPrices = {}): boolean {
  return matchOf(model).isGuess && !hasOwnPrice(model, own);
}

/** The dollars for some counts. Those with no model are unpriced, and give 0. */
export function priceOf({ usage, model, usd, fast, long }: Charge, own: OwnPrices = {}): number {
  if (usd !== undefined || model === undefined) return usd ?? 0;
  const listing = ownListing(model, own) ?? matchOf(model).listing;
  const tier = listing.long && (long ?? isLongContext(model, usage)) ? listing.long : listing;
  const [input, output, cacheRead, cacheWrite, cacheWrite1h] = tier.rates;
  const { cacheWrite1h: forAnHour = 0, webSearches = 0 } = usage;
  const forTokens = usage.input * input + usage.output * output + usage.cacheRead * cacheRead +
    (usage.cacheWrite - forAnHour) * cacheWrite + forAnHour * cacheWrite1h;
  const times = fast ? listing.fast ?? 1 : 1;
  return forTokens * times / 1e6 + webSearches * (listing.search ?? USD_PER_SEARCH);
}
