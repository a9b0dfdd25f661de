// The one description of a configuration file. After a change, run `deno task schema`.
import * as v from "valibot";
import { parseAmount } from "../budget/amount.ts";
import { expandBraces } from "../glob.ts";
import { messageOf } from "../json.ts";
import { parseCount, parseDuration } from "../quantity.ts";
import { MIN_CHARS } from "../truncate/limit.ts";

/** A key that may be left out, and what an editor says about it. */
function key<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.exactOptional(v.pipe(schema, v.description(description)));
}

/** Converts a value with a function that throws for a bad one. */
function readWith<In, Out>(read: (value: In) => Out) {
  return v.rawTransform<In, Out>(({ dataset, addIssue, NEVER }) => {
    try {
      return read(dataset.value);
    } catch (error) {
      addIssue({ message: messageOf(error) });
      return NEVER;
    }
  });
}

function expected(what: string): (issue: v.BaseIssue<unknown>) => string {
  return ({ input }) => `expected ${what}, not ${JSON.stringify(input).slice(0, 60)}`;
}

function count(least: number) {
  const message = expected(`a whole number of at least ${least}`);
  return v.pipe(
    v.union([v.number(), v.string()], message),
    readWith((value) => typeof value === "string" ? parseCount(value) : value),
    v.safeInteger(message),
    v.minValue(least, message),
  );
}

function between(least: number, most: number) {
  const message = expected(`a number from ${least} to ${most}`);
  return v.pipe(v.number(message), v.minValue(least, message), v.maxValue(most, message));
}

const text = v.pipe(v.string(expected("some text")), v.regex(/\S/, expected("some text")));
const duration = v.pipe(v.string(expected('a time such as "15m"')), readWith(parseDuration));
const share = between(0.001, 1);
const weight = key(between(0, 1000), "What one such token counts for. Default: 1.");

const amount = v.pipe(v.string(expected('an amount such as "100usd"')), readWith(parseAmount));
const notPercent = v.pipe(
  amount,
  v.check(({ unit }) => unit !== "plan", "expected dollars or tokens"),
);

/** An amount in one unit. A plain number is taken to be in it. */
function amountIn(unit: "usd" | "plan", example: string) {
  const message = expected(`an amount such as "${example}"`);
  return v.pipe(
    v.union([v.number(), v.string()], message),
    readWith((value) =>
      parseAmount(Number.isFinite(+value) ? value + example.replace(/^\d+/, "") : `${value}`)
    ),
    v.check((read) => read.unit === unit, `expected an amount such as "${example}"`),
    v.transform(({ value }) => value),
  );
}

const rate = v.pipe(between(0, 1e6), v.description("Dollars for a million tokens."));
const rates = v.strictObject(
  { input: rate, output: rate, cacheRead: rate, cacheWrite: rate },
  "it needs input, output, cacheRead and cacheWrite",
);

const globs = v.pipe(
  v.union([text, v.array(text)], expected("a pattern or a list of them")),
  readWith((value) => {
    // Text copied from a web page brings spaces that no command or path would match.
    const patterns = [value].flat().map((pattern) => pattern.replaceAll("\u00a0", " ").trim());
    patterns.forEach(expandBraces);
    return patterns;
  }),
);

const budget = v.strictObject({
  tokens: key(count(1), "A ceiling in tokens for each session."),
  usd: key(amountIn("usd", "20usd"), "A ceiling in dollars for each session."),
  daily: key(notPercent, "A ceiling for all sessions in a day. Only in the user's file."),
  weekly: key(notPercent, "A ceiling for all sessions in a week. Only in the user's file."),
  plan: key(amountIn("plan", "90%"), "Winds down before a window of the plan reaches this level."),
  checkIn: key(
    v.union(
      [v.literal(false), amountIn("usd", "25usd")],
      expected('false, or dollars such as "25usd"'),
    ),
    "With no budget, pauses and asks after so many dollars. Default: 25usd.",
  ),
  prices: key(v.record(v.string(), rates), "Prices by model. Only in the user's file."),
  windDownAt: key(share, "The share at which wind-down begins, at the latest. Default: 0.9."),
  enforce: key(
    v.picklist(["advise", "workers", "all"], expected('"advise", "workers" or "all"')),
    "Who is stopped. Default: all.",
  ),
  maxAgents: key(count(1), "The most subagents in all."),
  maxParallel: key(count(1), "The most subagents at a time."),
  weights: key(
    v.strictObject({ input: weight, output: weight, cacheRead: weight, cacheWrite: weight }),
    "What a token of each kind counts for.",
  ),
});

const truncate = v.strictObject({
  maxChars: key(count(MIN_CHARS), "The most characters of one tool result. Default: 400k."),
  contextShare: key(share, "The most of the window that one result may fill. Default: 0.3."),
});

const trigger = v.strictObject({
  command: key(globs, "Slash commands and skills."),
  write: key(globs, "Files written."),
  shell: key(globs, "Shell commands."),
  tool: key(globs, "Tool names."),
  agent: key(globs, "Subagent types."),
});

const rule = v.strictObject({
  setOn: key(trigger, "What sets the sentinel."),
  clearOn: key(trigger, "What clears it."),
  remind: v.pipe(text, v.description("What the agent is told.")),
  staleAfter: key(duration, "A stop sooner than this brings no reminder. Default: 0s."),
  maxReminders: key(count(1), "The most reminders. Default: 2."),
  expiresAfter: key(duration, "How long the sentinel lasts. Default: 24h."),
}, 'it needs a "remind" text');

const rules = v.pipe(
  v.record(v.string(), rule),
  v.transform((byName) => Object.entries(byName).map(([name, fields]) => ({ name, ...fields }))),
);

export const CONFIG_FILE = v.strictObject({
  $schema: key(text, "For editors: where this schema is."),
  budget: key(budget, "Limits on what agents spend."),
  loops: key(
    v.boolean(expected("true or false")),
    "Stops an agent that repeats a failing call. Default: true.",
  ),
  truncate: key(truncate, "Limits on the size of tool results."),
  sentinels: key(rules, "Reminders of a last step, by name."),
  secrets: key(
    v.literal("mask", expected('"mask"')),
    "Keeps secrets from the model. Off by default; no other file can turn it off again.",
  ),
});

/** The valid settings of one file. */
export type ConfigFile = v.InferOutput<typeof CONFIG_FILE>;
