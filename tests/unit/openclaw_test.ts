import { assertEquals, assertStringIncludes } from "@std/assert";
import { read } from "../../hooks/hosts/openclaw/payload.ts";
import { privacyObstacles } from "../../hooks/hosts/openclaw/privacy.ts";
import { DEFAULT_CONFIG } from "../../lib/config/defaults.ts";
import { runHooks } from "../../lib/core/hook.ts";
import { STATELESS_HOOKS } from "../../lib/hooks.ts";

const callOf = (fields) =>
  read({ payload: { session: "s", project: "/p", ...fields }, pid: "1", relay: { id: "1" } });

const PATCH = "*** Begin Patch\n*** Update File: a.md\n*** Move to: b.md\n*** End Patch";
const CALLS = [
  ["edit", { path: "/p/docs/a.md" }, { tool: "edit", write: ["docs/a.md"] }],
  ["write", { path: "../a.md" }, { tool: "write", write: ["/a.md"] }],
  ["apply_patch", { input: PATCH }, { tool: "apply_patch", write: ["a.md", "b.md"] }],
  ["exec", { command: "git push" }, { tool: "exec", shell: "git push" }],
  ["read", { path: "skills/debug/SKILL.md" }, { tool: "read", command: "debug" }],
  ["tool_call", { id: "openclaw:core:web_fetch" }, { tool: "web_fetch" }],
  ["tool_call", { id: "sessions_spawn" }, { tool: "sessions_spawn", agent: "subagent" }],
] as const;

Deno.test("OpenClaw's tool calls are put in the terms of sentinel rules", () => {
  for (const [toolName, args, call] of CALLS) {
    assertEquals(callOf({ hook: "tool_result", toolName, args }).events[0].call, call);
  }
});

Deno.test("a call that failed on OpenClaw shows no rule what it was", () => {
  for (const failure of [{ isError: true }, { result: { details: { exitCode: 1 } } }]) {
    const exec = { hook: "tool_result", toolName: "exec", args: { command: "git push" } };
    assertEquals(callOf({ ...exec, ...failure }).events[0].call, undefined);
  }
});

Deno.test("on OpenClaw only a chat is attended, and a wake-up changes nothing", () => {
  const prompts = [
    [{ trigger: "user", channel: "webchat" }, true, true],
    [{ trigger: "user" }, true, false],
    [{ trigger: "heartbeat", channel: "webchat" }, false, false],
    [{ trigger: "user", inputProvenance: { kind: "inter_session" } }, false, undefined],
  ] as const;
  for (const [context, ...expected] of prompts) {
    const { events, attended } = callOf({ hook: "before_prompt_build", ...context });
    assertEquals([events[0].human, attended], expected);
  }
});

Deno.test("a result is cut to just under OpenClaw's own limit", () => {
  const limits = [[8_000, "a", 8], [32_000, "a", 15], [128_000, "a", 31], [1e6, "a", 63], [
    1e6,
    "語",
    16,
  ]];
  for (const [window, letter, thousands] of limits) {
    const result = { content: [{ type: "text", text: letter.repeat(90_000) }] };
    const { events } = callOf({ hook: "tool_result", toolName: "web_fetch", result, window });
    const context = { config: DEFAULT_CONFIG, can: () => true };
    const { texts } = runHooks(STATELESS_HOOKS, events, {}, context).decision.output;
    assertEquals(Math.round(texts[0].length / 1000), thousands);
  }
});

Deno.test("each departure from the proven set-up keeps private mode off", () => {
  const plugins = { allow: ["hookkit"] };
  const [config, env] = [{ logging: { level: "silent" }, plugins }, { OPENCLAW_TRAJECTORY: "0" }];
  const proven = { version: "2026.9.6", isLocalAgent: true, env, config };
  assertEquals(privacyObstacles(proven), []);
  const departures = {
    "--local": { isLocalAgent: false },
    "not on 2026.9.7": { version: "2026.9.7" },
    "OPENCLAW_TRAJECTORY": { env: {} },
    "OPENCLAW_RAW_STREAM": { env: { ...env, OPENCLAW_RAW_STREAM: "1" } },
    "OPENCLAW_LOG_LEVEL": { env: { ...env, OPENCLAW_LOG_LEVEL: "info" } },
    "logging.level": { config: { plugins } },
    "diagnostics": { config: { ...config, diagnostics: { cacheTrace: { enabled: true } } } },
    "plugins.allow": { config: { ...config, plugins: {} } },
    "plugins.slots": { config: { ...config, plugins: { ...plugins, slots: { memory: "other" } } } },
  };
  for (const [named, change] of Object.entries(departures)) {
    assertStringIncludes(privacyObstacles({ ...proven, ...change }).join(), named);
  }
});
