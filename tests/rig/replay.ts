// A fan-out of real subagents' token counts on the real Claude Code.
import { priceOf } from "../../lib/prices/price.ts";
import { costOf } from "../../lib/spend/usage.ts";
import { dispatch, usageOf, type Via } from "./fan_out.ts";
import type { ModelRequest, Reply } from "./model.ts";
import { seeded } from "./random.ts";
import { drawSubagents, growthAfter, lessCuts } from "./traces.ts";

const MAIN_CONTEXT = 20_000;
const CHARS_A_TOKEN = 3.5;
/** The client saves longer shell output to a file. */
const MAX_RESULT_CHARS = 29_000;
const LINE = "const total = items.reduce((sum, item) => sum + item.price, 0);";

/** hookkit says when to report. Claude Code only gives figures, so a low one counts as that. */
function isToldToReport(text: string, lowShare: number): boolean {
  const [, spent, ceiling] = [...text.matchAll(/USD budget: \$([\d.]+)\/\$([\d.]+)/g)].at(-1) ?? [];
  return text.includes("[hookkit] The") || Number(spent) >= (1 - lowShare) * Number(ceiling);
}

/** Subagents follow their traces, less what is cut from their results, and report when told to. */
export function replay(seed: number, via: Via, count: number, lowShare = 0.1) {
  const random = seeded(seed);
  const subagents = drawSubagents(random, "held out", count).map((requests, index) => ({
    name: `w${index + 1}`,
    requests,
    delays: requests.map(() => random.between(20, 100)),
    cut: 0,
    spent: 0,
    outcome: "not started",
    isReported: false,
  }));
  const charsAfter = ({ requests }, index) =>
    Math.min(MAX_RESULT_CHARS, Math.round(growthAfter(requests, index) * CHARS_A_TOKEN));
  let mainContext = 0;

  function main({ number, text, news }: ModelRequest): Reply {
    const added = number === 1 ? MAIN_CONTEXT : Math.ceil(news.length / CHARS_A_TOKEN) + 250;
    const usage = usageOf(mainContext += added, added);
    if (number === 1) return { calls: dispatch(via, subagents.map(({ name }) => name)), usage };
    for (const one of subagents) one.isReported ||= text.includes(`Report of ${one.name}.`);
    return { text: "Noted.", usage };
  }

  function subagent({ agent, number, text, results }: ModelRequest): Reply {
    const one = subagents.find(({ name }) => name === agent);
    const index = Math.min(number, one.requests.length) - 1;
    const isCut = results[0]?.text.includes("[hookkit");
    const missing = isCut ? charsAfter(one, index - 1) - results[0].text.length : 0;
    const cut = Math.max(0, Math.floor(missing / CHARS_A_TOKEN));
    const usage = lessCuts(one.requests[index], cut, one.cut);
    const [isLast, isTold] = [number >= one.requests.length, isToldToReport(text, lowShare)];
    if (isTold) usage.output = one.requests.at(-1).output;
    one.cut += cut;
    one.spent += costOf(usage);
    one.outcome = isLast ? "finished" : isTold ? "cut short" : "started";
    const reply = { usage, delayMs: one.delays[index] };
    if (isLast || isTold) return { ...reply, text: `Report of ${agent}.` };
    const command = `yes '${LINE}' | head -c ${charsAfter(one, index)}`;
    return { ...reply, calls: [{ name: "Bash", input: { command } }] };
  }

  const all = subagents.flatMap(({ requests }) => requests);
  return {
    subagents,
    script: (request: ModelRequest): Reply =>
      request.kind !== "turn" ? {} : request.agent === "lead" ? main(request) : subagent(request),
    /** What the subagents cost when left alone. */
    tokens: all.reduce((sum, usage) => sum + costOf(usage), 0),
    usd: (model: string) => all.reduce((sum, usage) => sum + priceOf({ usage, model }), 0),
    count: (...outcomes: string[]) =>
      subagents.filter(({ outcome }) => outcomes.includes(outcome)).length,
    toFinished: () =>
      subagents.reduce((sum, { outcome, spent }) => sum + (outcome === "finished" ? spent : 0), 0),
    /** The subagents that started, and whose report never reached the main agent. */
    lost: () =>
      subagents.filter(({ outcome, isReported }) => outcome !== "not started" && !isReported)
        .map(({ name }) => name),
  };
}
