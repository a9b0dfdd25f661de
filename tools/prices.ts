// Writes lib/prices/table.ts from @pydantic/genai-prices, and from what the clients charge.
import { pathToFileURL } from "node:url";
import { type Listing, plainName, type Rates } from "../lib/prices/listing.ts";
import { pinnedPackage } from "./cache.ts";
import { ROOT, runTask } from "./shell.ts";

const [SOURCE, VERSION] = ["@pydantic/genai-prices", "0.1.13"];

/** The models that a coding agent can run on, by provider. */
const WANTED = {
  anthropic: /^claude-(3|[a-z]{4,}-\d)/,
  openai: /^(gpt-(4-1|4o|[5-9])|o[3-9]|codex)/,
  google: /^gemini-(2-5|[3-9])/,
};
const NOT_FOR_AGENTS = /audio|chat|image|live|realtime|research|search|text|transcribe|tts|ft|:/;

/** What Claude Code 2.1.358 charges, where the source has no price or another. */
const PATCHES: Record<string, Rates> = {
  "claude-fable-5-2": [8, 40, 0.2, 10, 16],
  "claude-mythos-5": [10, 50, 1, 12.5, 20],
  "claude-mythos-5-1": [10, 50, 0.25, 12.5, 20],
  "claude-opus-5-6": [4, 20, 0.2, 5, 8],
  "claude-sonnet-4-5": [3, 15, 0.3, 3.75, 6],
  "claude-sonnet-5-6": [2, 10, 0.1, 2.5, 4],
};

/** The source has no fast mode. These are Claude Code's and OpenAI's factors; the first fit holds. */
const FAST: [RegExp, number][] = [
  [/^claude-opus-4-[67]$/, 6],
  [/^claude-(opus-(4-8|[5-9])|fable-5-2)/, 2],
  [/^gpt-5-5$/, 2.5],
  [/^gpt-[5-9]/, 2],
];

type Price = number | { base: number; tiers: { start: number; price: number }[] };
type Prices = Record<string, Price | undefined>;
interface Matcher {
  equals?: string;
  or?: Matcher[];
}
interface SourceModel {
  id: string;
  match: Matcher;
  prices: Prices | { constraint?: { start_date?: string }; prices: Prices }[];
}

function pricesToday({ prices }: SourceModel): Prices {
  if (!Array.isArray(prices)) return prices;
  const today = new Date().toISOString();
  return prices.findLast(({ constraint }) => !constraint || constraint.start_date! <= today)!
    .prices;
}

function ratesOf(prices: Prices, isLong: boolean): Rates {
  const rate = (kind: string): number | undefined => {
    const price = prices[`${kind}_mtok`];
    return typeof price === "object" ? isLong ? price.tiers[0].price : price.base : price;
  };
  const [input, output] = [rate("input"), rate("output")];
  if (!input || !output) throw new Error(`Cannot use these prices: ${JSON.stringify(prices)}`);
  const cacheWrite = rate("cache_write") ?? input;
  const forAnHour = rate("cache_write_1h") ?? cacheWrite;
  return [input, output, rate("cache_read") ?? input, cacheWrite, forAnHour];
}

function listingOf(model: SourceModel, names: string[]): Listing {
  const prices = pricesToday(model);
  const { input_mtok: input, web_searches_kcount: searches = 10 } = prices;
  const above = typeof input === "object" ? input.tiers[0].start : undefined;
  return {
    names,
    rates: ratesOf(prices, false),
    long: above === undefined ? undefined : { above, rates: ratesOf(prices, true) },
    search: searches === 10 ? undefined : Number(searches) / 1000,
  };
}

async function sourceListings(): Promise<Listing[]> {
  const modules = await pinnedPackage(`${SOURCE}@${VERSION}`);
  const { findProvider } = await import(pathToFileURL(`${modules}/${SOURCE}/dist/index.js`).href);
  return Object.entries(WANTED).flatMap(([providerId, wanted]) =>
    (findProvider({ providerId }).models as SourceModel[]).flatMap((model) => {
      const aliases = (model.match.or ?? [model.match]).flatMap(({ equals }) => equals ?? []);
      const names = [...new Set([model.id, ...aliases].map(plainName))]
        .filter((name) => wanted.test(name) && !NOT_FOR_AGENTS.test(name));
      return names[0] === plainName(model.id) ? [listingOf(model, names)] : [];
    })
  );
}

function tableOf(listings: Listing[]): string {
  const literal = (listing: Listing): string =>
    JSON.stringify(listing).replace(/"(\w+)":/g, "$1: ").replace(/[,{]/g, "$& ").replace(
      /}/g,
      " }",
    );
  // A model with no cheap cache is not one that an agent would loop on.
  const dearest = listings.filter(({ rates: [input, , cacheRead] }) => cacheRead < input)
    .reduce((a, b) => b.rates[1] > a.rates[1] ? b : a);
  return `// Written by \`deno task prices\`, mostly from ${SOURCE} ${VERSION}
// (MIT licence, copyright Pydantic Services Inc.). Change tools/prices.ts, not this file.
import type { Listing } from "./listing.ts";

/** List prices. Each family's newest model comes last. */
// deno-fmt-ignore
export const LISTINGS: Listing[] = [
${listings.map((listing) => `  ${literal(listing)},`).join("\n")}
];

/** The price of a model of no known family. */
// deno-fmt-ignore
export const DEAREST: Listing = ${literal(dearest)};
`;
}

await runTask(async () => {
  const patches = Object.entries(PATCHES).map(([name, rates]) => ({ names: [name], rates }));
  const byName = new Map<string, Listing>();
  // The source lists a model before its dated snapshots and previews, which share its plain name.
  for (const listing of [...patches, ...await sourceListings()]) {
    const [name] = listing.names;
    const fast = FAST.find(([models]) => models.test(name))?.[1];
    if (!byName.has(name)) byName.set(name, { ...listing, fast });
  }
  // By maker, then by version, wherever in the name that is.
  const sortKey = ({ names: [name] }: Listing): string => name.replace(/-[a-z]+/g, "");
  const listings = [...byName.values()]
    .sort((a, b) => sortKey(a).localeCompare(sortKey(b), "en", { numeric: true }));
  await Deno.writeTextFile(`${ROOT}/lib/prices/table.ts`, tableOf(listings));
  console.log(`Wrote ${listings.length} prices to lib/prices/table.ts`);
});
