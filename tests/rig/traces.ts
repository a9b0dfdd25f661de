// Real subagents' token counts, replayed so that usage follows what each request holds.
import otherTraces from "../data/other_subagent_traces.json" with { type: "json" };
import traces from "../data/subagent_traces.json" with { type: "json" };
import type { Usage } from "./model.ts";
import type { Random } from "./random.ts";

const REPOSITORIES = Object.values(traces);
export const TRACES = {
  tuning: REPOSITORIES.filter((_, index) => index % 2 === 0),
  "held out": REPOSITORIES.filter((_, index) => index % 2 === 1),
  other: Object.values(otherTraces),
};

export const contextOf = ({ input, cacheWrite, cacheRead }: Usage) =>
  input + cacheWrite + cacheRead;

/** Some subagents of one repository, each as the usages of its requests. */
export function drawSubagents(
  { pick }: Random,
  set: keyof typeof TRACES,
  count: number,
): Usage[][] {
  const repository = pick(TRACES[set]);
  return Array.from(
    { length: count },
    () =>
      pick(repository).map(([input, cacheWrite, cacheRead, output]) => ({
        input,
        cacheWrite,
        cacheRead,
        output,
      })),
  );
}

/** The tokens of the results that follow a request. */
export function growthAfter(requests: Usage[], index: number): number {
  return Math.max(0, contextOf(requests[index + 1]) - contextOf(requests[index]));
}

/** A request less the tokens that were cut from its newest results, and from earlier ones. */
export function lessCuts(usage: Usage, newest: number, earlier: number): Usage {
  const left = { ...usage };
  for (
    let [tokens, kinds] of [[newest, ["cacheWrite", "input", "cacheRead"]], [earlier, [
      "cacheRead",
      "cacheWrite",
      "input",
    ]]]
  ) {
    for (const kind of kinds) {
      const taken = Math.min(left[kind], tokens);
      [left[kind], tokens] = [left[kind] - taken, tokens - taken];
    }
  }
  return left;
}
