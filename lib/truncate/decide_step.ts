import type { Event } from "../core/event.ts";
import type { Outcome } from "../core/hook.ts";
import type { AgentContext } from "./agent_context.ts";
import { decideTruncation, type TruncateSettings } from "./decide.ts";
import { afterResult, afterUncutResult, roomForResult, type Step } from "./step.ts";

/** Enough for every file of one large step. */
const OFFSETS_KEPT = 64;

/** Holds a result to its own limit, and to its share of what its step has left. */
export function decideStepResult(
  { output, tokens = 0 }: Extract<Event, { kind: "tool" }>,
  known: AgentContext,
  step: Step,
  settings: TruncateSettings,
): Outcome<AgentContext> {
  if (output === undefined) {
    return { actions: [], state: { ...known, given: afterUncutResult(step, tokens).given } };
  }
  const { result, atMost = Infinity, saveAs } = output;
  const cut = decideTruncation(result, {
    ...settings,
    contextWindow: step.contextWindowTokens,
    atMost: Math.min(atMost, roomForResult(step)),
    offered: known.offered,
  }, saveAs);
  const state = { ...known, given: afterResult(step, result, cut?.texts).given };
  if (cut?.readOnAt) state.offered = [...known.offered ?? [], cut.readOnAt].slice(-OFFSETS_KEPT);
  return { actions: cut ? [cut] : [], state };
}
