// Rows as Codex and Gemini CLI write them, for tests that need no client.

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
