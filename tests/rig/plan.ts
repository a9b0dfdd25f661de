// The headers in which a provider tells each host how much of the plan is used.

/** Makes Claude Code take itself for a subscriber's. */
export const SUBSCRIBED = { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "not-a-real-token" };

/** Resets are in epoch seconds. A fifth of the week's window is always used. */
export function planHeaders(host: "claude" | "codex", percent: number, resetsAt: number) {
  const weekResetsAt = resetsAt + 100 * 3600;
  const [prefix, fields] = host === "claude"
    ? ["anthropic-ratelimit-unified", {
      "status": "allowed",
      "reset": resetsAt,
      "5h-utilization": percent / 100,
      "5h-reset": resetsAt,
      "7d-utilization": 0.2,
      "7d-reset": weekResetsAt,
    }]
    : ["x-codex", {
      "primary-used-percent": percent,
      "primary-window-minutes": 300,
      "primary-reset-at": resetsAt,
      "secondary-used-percent": 20,
      "secondary-window-minutes": 10_080,
      "secondary-reset-at": weekResetsAt,
    }];
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [`${prefix}-${key}`, `${value}`]),
  );
}

/** A gauge that moves a point at each request: from 40% to 45%, and after a reset from 1% on. */
export function throughReset(host: "claude" | "codex") {
  const soon = Math.floor(Date.now() / 1000) + 600;
  return (request: number) =>
    request <= 6
      ? planHeaders(host, 39 + request, soon)
      : planHeaders(host, request - 6, soon + 5 * 3600);
}
