import type { Feature } from "../../lib/core/features.ts";

/** What `doctor` and the manual call each feature. */
export const FEATURE_TITLES: Record<Feature, string> = {
  addContext: "Wind-down notes",
  contextBeforeTool: "Notes before a tool",
  stopBeforeTool: "Stops before a tool",
  refuseDispatch: "Refused spawns",
  refusePrompt: "Refused prompts",
  stopAgent: "Stops at the ceiling",
  withholdResult: "Withheld results",
  stopContext: "Same-turn reminders",
  subagentStopContext: "Notes to finishing subagents",
  replaceResult: "Truncated results",
  backgroundDispatch: "Background subagents by default",
  inProcess: "Plugins that run in process",
  maskStored: "Masked transcripts",
};
