/**
 * The decisions that keep a coding agent inside its limits, as pure functions for hosts that run
 * in process. Needs no permissions, and runs unchanged on Deno, Node and Bun.
 *
 * @module
 */

export { type Feature, type HostName, supports } from "./lib/core/features.ts";
export { truncateToolResult } from "./lib/truncate/content.ts";
export { contextWindowOf } from "./lib/context_window.ts";
export { truncateStepResults } from "./lib/truncate/step.ts";
export { type LimitOptions, maxToolResultChars } from "./lib/truncate/limit.ts";
export {
  type KeepOptions,
  type Truncated,
  type TruncateOptions,
  truncateText,
} from "./lib/truncate/text.ts";
export { hasOversizedToolResults, type Shortened } from "./lib/recover/fit.ts";
export { type OverflowOptions, withOverflowRecovery } from "./lib/recover/overflow.ts";
export { planRecovery, type RecoveryPlan } from "./lib/recover/tree.ts";
export { type GuardOptions, guardSession, type SessionStore } from "./lib/write/guard.ts";
export {
  createWritePipeline,
  type WriteAnswer,
  type WriteHandler,
  type WriteOutcome,
  type WritePipeline,
} from "./lib/write/pipeline.ts";
export { privateMode } from "./lib/write/private.ts";
export { type Destination, restoreSecrets } from "./lib/secrets/restore.ts";
export { secretMasking } from "./lib/secrets/handler.ts";
export {
  type FoundSecret,
  type Masked,
  type MaskOptions,
  maskSecrets,
} from "./lib/secrets/mask.ts";
export type { Action } from "./lib/core/decision.ts";
export type { Event, Running, ToolCall } from "./lib/core/event.ts";
export { type Config, DEFAULT_CONFIG } from "./lib/config/defaults.ts";
export type { Budget, BudgetSettings } from "./lib/budget/budget.ts";
export type { BudgetContext } from "./lib/budget/status.ts";
export { type BudgetDecision, decideBudget } from "./lib/budget/decide_budget.ts";
export {
  decideSubagentFeedback,
  type FeedbackQuestion,
  renderSubagentFeedback,
} from "./lib/budget/feedback.ts";
export { emptyLedger, type Ledger } from "./lib/budget/ledger.ts";
export { recordSpend } from "./lib/budget/record_spend.ts";
export type { Spend } from "./lib/spend/spend.ts";
export type { Usage } from "./lib/spend/usage.ts";
export {
  decideReminder,
  type ReminderContext,
  type ReminderDecision,
} from "./lib/sentinels/decide_reminder.ts";
export type { Rule } from "./lib/sentinels/rules.ts";
export { type Sentinels, setSentinel } from "./lib/sentinels/sentinel.ts";
