import { assert, assertEquals } from "@std/assert";
import { isGuessed, isLongContext, priceOf } from "../../lib/prices/price.ts";
import { LISTINGS } from "../../lib/prices/table.ts";
import { NO_USAGE } from "../../lib/spend/usage.ts";

function dollars(model, counts, more = {}, own = {}) {
  return Number(priceOf({ model, usage: { ...NO_USAGE, ...counts }, ...more }, own).toFixed(9));
}

const MIX = { input: 1000, output: 2000, cacheRead: 30_000, cacheWrite: 4000 };
const OPUS = "claude-opus-5-6";
const HAIKU = "claude-haiku-5-5";

const PRICES = {
  "each kind of token has its rate": [0.07, OPUS, MIX],
  "an hour's cache costs more": [0.073, OPUS, { ...MIX, cacheWrite1h: 1000 }],
  "fast mode doubles tokens, and not searches": [
    0.17,
    OPUS,
    { ...MIX, webSearches: 3 },
    { fast: true },
  ],
  "a context at the threshold is short": [0.01, HAIKU, { input: 100_000 }],
  "a long context is dearer in full": [0.0075, HAIKU, { cacheRead: 100_000, input: 5000 }],
  "a sum of short requests is not a long one": [0.1, HAIKU, { input: 1e6 }, { long: false }],
  "a correction of a long request is long": [-0.0025, HAIKU, { output: -1000 }, { long: true }],
  "the host's own price stands": [7, OPUS, MIX, { usd: 7 }],
  "counts with no model are unpriced": [0, undefined, MIX],
};
for (const [name, [expected, ...charge]] of Object.entries(PRICES)) {
  Deno.test(name, () => assertEquals(dollars(...charge), expected));
}

Deno.test("a model is known under each provider's id", () => {
  for (
    const [id, model] of Object.entries({
      "claude-opus-5-6[1m]": OPUS,
      "claude-haiku-4-5-20251001": "claude-haiku-4-5",
      "us.anthropic.claude-sonnet-4-5-20250929-v1:0[1m]": "claude-sonnet-4-5",
      "arn:aws:bedrock:r:1:inference-profile/eu.anthropic.claude-opus-4-6-v1": "claude-opus-4-6",
      "claude-3-5-sonnet-v2@20241022": "claude-3-5-sonnet",
      "anthropic/claude-opus-4.1": "claude-opus-4-1",
      "openai/gpt-5.4-mini-2026-03-17": "gpt-5.4-mini",
      "models/gemini-3.1-pro-preview-customtools": "gemini-3.1-pro",
    })
  ) assertEquals([id, isGuessed(id), dollars(id, MIX)], [id, false, dollars(model, MIX)]);
});

Deno.test("an unknown model is priced as the newest of its family, or as the dearest", () => {
  for (
    const [id, model] of Object.entries({
      "claude-opus-9": OPUS,
      "claude-haiku-6-20270301": HAIKU,
      "gpt-9.3-astra": "gpt-6-astra",
      "gpt-9-codex-spark": "gpt-5.5-codex",
      "gemini-9-flash-lite": "gemini-3.5-flash-lite",
      "my-model": "claude-opus-4-1",
      "constructor": "claude-opus-4-1",
      "": "claude-opus-4-1",
    })
  ) assertEquals([id, isGuessed(id), dollars(id, MIX)], [id, true, dollars(model, MIX)]);
});

Deno.test("the user's price holds for a model's other ids, and at any length", () => {
  const rates = { input: 1, output: 2, cacheRead: 0, cacheWrite: 5 };
  const own = { "mine-v2": rates, [HAIKU]: rates };
  assertEquals(dollars("mine-v2", { ...MIX, cacheWrite1h: 1000 }, {}, own), 0.028);
  assertEquals(dollars(`${HAIKU}[1m]`, { input: 1e6 }, {}, own), 1);
  assertEquals([isGuessed("mine-v2", own), isGuessed("mine-v3", own)], [false, true]);
});

Deno.test("only a model with rates for a long context has one", () => {
  const usage = { ...NO_USAGE, cacheRead: 300_000 };
  const models = ["gpt-5.5", "gemini-2.5-pro", OPUS, undefined];
  assertEquals(models.map((model) => isLongContext(model, usage)), [true, true, false, false]);
});

Deno.test("the table has no name twice, and no rate of nothing", () => {
  const names = LISTINGS.flatMap((listing) => listing.names);
  assertEquals(names.length, new Set(names).size);
  assert(LISTINGS.every(({ rates, long }) => Math.min(...rates, ...long?.rates ?? []) > 0));
});
