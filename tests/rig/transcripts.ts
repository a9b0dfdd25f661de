// Rows as the hosts write them, for tests that need no client.

export const lines = (...rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

const now = () => new Date().toISOString();
const codexRow = (type: string, payload: object) => ({ timestamp: now(), type, payload });
const codexUsage = (tokens: number) => ({ input_tokens: tokens, total_tokens: tokens });

export const rollout = {
  head: (id: string, more = {}) =>
    codexRow("session_meta", {
      session_id: id,
      id,
      cli_version: "0.177.4",
      source: "cli",
      ...more,
    }),
  turn: (turn_id: string) => codexRow("event_msg", { type: "task_started", turn_id }),
  record: (response_id: string, tokens: number, more = {}) =>
    codexRow("token_usage_record", { response_id, usage: { ...codexUsage(tokens), ...more } }),
  count: (last: number, total: number) =>
    codexRow("event_msg", {
      type: "token_count",
      info: { total_token_usage: codexUsage(total), last_token_usage: codexUsage(last) },
    }),
};

export const chat = {
  head: (sessionId: string) => ({ sessionId, projectHash: "0" }),
  /** `calls` are pairs of a name and arguments, and have not been answered. */
  response: (id: string, tokens: object, ...calls: [string, object][]) => ({
    id,
    timestamp: now(),
    type: "gemini",
    tokens,
    toolCalls: calls.map(([name, args]) => ({ name, args, status: "scheduled" })),
  }),
};

export const claudeRows = {
  /** `message` and `row` add to or replace the fields at those two levels. */
  response: (id: string, usage: object, message = {}, row = {}) => ({
    type: "assistant",
    timestamp: now(),
    message: { id, model: "claude-opus-5-6", stop_reason: "end_turn", usage, ...message },
    ...row,
  }),
  compaction: (uuid: string, preTokens: number) => ({
    type: "system",
    uuid,
    timestamp: now(),
    compactMetadata: { preTokens },
  }),
  /** The client's own total, all of it input at $4 a million unless `usd` says otherwise. */
  total: (inputTokens: number, usd = inputTokens * 4e-6) => ({
    type: "cost-state",
    totalCostUSD: usd,
    startTime: 1,
    modelUsage: { "claude-opus-5-6": { inputTokens } },
  }),
};
