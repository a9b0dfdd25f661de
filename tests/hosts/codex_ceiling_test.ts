// How closely the ceiling holds on the real Codex CLI, where no hook can end a turn.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { runCodex } from "../rig/codex.ts";
import { codex } from "../rig/drivers.ts";
import type { ModelRequest, ToolCall } from "../rig/model.ts";
import { stage } from "../rig/scenarios.ts";

const [v1, v2] = [codex("v1"), codex("v2")];
const CEILING = { budget: { tokens: "300k" } };

/** A context of 20,000 tokens that grows by 1,000 with each request. */
const growing = ({ number }: ModelRequest) => ({ input: 1000, cacheRead: 18_000 + 1000 * number });

/** An agent that makes these calls until it reads `obeys`. */
function working(calls: (request: ModelRequest) => ToolCall[], obeys: RegExp) {
  return (request: ModelRequest) => ({
    usage: growing(request),
    calls: obeys.test(request.text) || request.number > 30 ? [] : calls(request),
  });
}

Deno.test("Codex: five tool calls in each response wind a subagent down no sooner than one", async () => {
  const shares = [];
  for (const count of [1, 5]) {
    const work = working(() => Array(count).fill(v1.shell("echo working")), /Report now/);
    await using play = await stage(v2, CEILING, (request) => {
      if (request.agent !== "lead") return { text: "w1 reports.", ...work(request) };
      const calls = request.number === 1 ? [v2.spawn("w1")] : [v2.wait];
      const isOver = model.turns("w1").at(-1)?.text.includes("Report now");
      return { usage: growing(request), calls: isOver ? [] : calls };
    });
    const { model } = play;
    await play.run();
    shares.push(model.totals().total / 300_000);
  }
  assert(shares.every((share) => 0.65 <= share && share <= 1.02), `spent ${shares}`);
  // A rollout that lags moves the note by a request.
  assert(Math.abs(shares[1] - shares[0]) <= 0.15, `spent ${shares}`);
});

Deno.test("Codex: polls of a command fire no hook, so the agent is told when it ends", async () => {
  const POLLS = 14;
  await using play = await stage(v1, CEILING, (request) => {
    const { number, text } = request;
    const session_id = Number(/session ID (\d+)/.exec(text)?.[1]);
    const chars = number > POLLS ? "\n" : "x";
    const call = number === 1
      ? {
        name: "exec_command",
        input: { cmd: "read -r", login: false, tty: true, yield_time_ms: 250 },
      }
      : {
        name: "write_stdin",
        input: { session_id, chars, yield_time_ms: number > POLLS ? 5000 : 250 },
      };
    return working(() => [call], /\[hookkit\]/)(request);
  });
  await play.run();
  const turns = play.model.turns();
  assertEquals(turns.length, POLLS + 2);
  assertStringIncludes(turns.at(-1).news, "This is your last reply");
  assertEquals((await play.world.json(["budget", "status", "--json"])).usage, play.model.totals());
});

Deno.test("Codex: under auto-review, an agent that ignores its note gets no more results", async () => {
  const cmd = "echo $((6 * 7)) found";
  const input = { cmd, sandbox_permissions: "require_escalated", justification: "Needed." };
  const work = working(() => [{ name: "exec_command", input }], /The run was stopped/);
  await using play = await stage(
    v1,
    CEILING,
    (request) =>
      request.kind === "side"
        ? { text: '{"outcome":"allow"}', usage: { input: 5000 } }
        : work(request),
  );
  const { world, model } = play;
  await runCodex(world, model, "Go.", {
    config:
      'model = "gpt-5.5"\nsandbox_mode = "workspace-write"\napprovals_reviewer = "auto_review"',
    args: ["-c", 'approval_policy="on-request"'],
  });
  const [told, stopped] = model.turns().slice(-2);
  const isInTime = (request) => model.requests.indexOf(request) <= model.requests.indexOf(told);
  assert(model.totals(isInTime).total <= 300_000, `spent ${model.totals(isInTime).total}`);
  assertStringIncludes(told.news, "This is your last reply");
  assertEquals([told, stopped].map(({ news }) => news.includes("42 found")), [true, false]);
  assertEquals((await world.json(["budget", "status", "--json"])).usage, model.totals());
});
