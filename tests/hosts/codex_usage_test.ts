// What is read from the transcripts of the real Codex CLI.
import { assert, assertEquals } from "@std/assert";
import { existsSync, readdirSync } from "node:fs";
import { transcripts } from "../../hooks/hosts/codex/transcript.ts";
import { scanRequests } from "../../hooks/meter/requests.ts";
import { linesWith } from "../../hooks/meter/sieve.ts";
import { runCodex } from "../rig/codex.ts";
import { startModel } from "../rig/model.ts";
import { openai } from "../rig/openai.ts";
import { until } from "../rig/terminal.ts";
import { createWorld } from "../rig/world.ts";

const RESET = Math.floor(Date.now() / 1000) + 3600;
const PLAN_HEADERS = Object.fromEntries(
  [["primary", 42, 300], ["secondary", 7.5, 10_080]].flatMap(([name, percent, minutes]) => [
    [`x-codex-${name}-used-percent`, `${percent}`],
    [`x-codex-${name}-window-minutes`, `${minutes}`],
    [`x-codex-${name}-reset-at`, `${RESET}`],
  ]),
);

function rolloutOf(world, thread: string): string {
  const folder = `${world.home}/.codex/sessions`;
  const names = readdirSync(folder, { recursive: true });
  return `${folder}/${names.find((name) => name.endsWith(`${thread}.jsonl`))}`;
}

Deno.test("Codex: an automatic review counts for its session, and fast mode is priced", async () => {
  using world = createWorld();
  const input = { cmd: "true", sandbox_permissions: "require_escalated", justification: "Needed." };
  await using model = startModel(
    ({ kind, number }) =>
      kind === "side"
        ? { text: '{"outcome":"allow"}', usage: { input: 30_000 } }
        : { usage: { input: 20_000 }, calls: number > 1 ? [] : [{ name: "exec_command", input }] },
    openai,
  );
  const { sessionId } = await runCodex(world, model, "Go.", {
    config: `model = "gpt-5.5"
service_tier = "fast"
sandbox_mode = "workspace-write"
approvals_reviewer = "auto_review"`,
    args: ["-c", 'approval_policy="on-request"'],
  });
  const main = rolloutOf(world, sessionId);
  const [review, ...others] = transcripts.subagentFiles(main, () => true);
  assertEquals([others, transcripts.subagentFiles(main, (path) => path !== review.path)], [[], []]);

  const { total, rows } = await world.json(["usage", main, "--by", "agent", "--json"]);
  assertEquals([total, rows.find(({ name }) => name === review.agent).total], [70_000, 30_000]);
  assertEquals(rows.find(({ name }) => name === "main").usd, 0.5);
});

for (const version of ["0.133.0", "0.177.4"]) {
  Deno.test(`Codex ${version}: a forked subagent, the model and the plan are read`, async () => {
    using world = createWorld();
    const spawn = {
      name: "multi_agent_v1.spawn_agent",
      input: { message: "Forked.", fork_context: true },
    };
    const shell = (cmd: string) => ({ name: "exec_command", input: { cmd, login: false } });
    const steps = [[shell(":")], [spawn, shell("until [ -e done ]; do sleep 0.1; done")]];
    await using model = startModel(({ news }) => {
      const isChild = news.endsWith("Forked.");
      if (isChild) setTimeout(() => world.write("done", ""), 500);
      return { calls: isChild ? [] : steps.shift(), headers: PLAN_HEADERS };
    }, openai);
    const config = 'model = "gpt-5.5"';
    const main = rolloutOf(
      world,
      (await runCodex(world, model, "Go.", { config, version })).sessionId,
    );
    assert(model.requests.some(({ news }) => news.endsWith("Forked.")));

    const { rows } = await world.json(["usage", main, "--by", "model", "--json"]);
    assertEquals(rows.map(({ name, total }) => [name, total]), [["gpt-5.5", model.totals().total]]);
    const notes = {};
    const reader = { format: transcripts, sieve: linesWith(transcripts.markers) };
    scanRequests(main, { offset: 0, notes }, reader, new Map(), () => {});
    assertEquals(notes.plan, [
      { window: "five-hour", percent: 42, resetsAt: RESET * 1000 },
      { window: "week", percent: 7.5, resetsAt: RESET * 1000 },
    ]);
  });
}

Deno.test("Codex: an old session that it has compressed still counts", async () => {
  using world = createWorld();
  // The client compresses in the background, so the second session must last until it has.
  await using model = startModel(
    ({ number }) => until(() => number < 2 || !existsSync(old)),
    openai,
  );
  const old = rolloutOf(world, (await runCodex(world, model, "Go.")).sessionId);
  Deno.utimeSync(old, 1, 1);
  await runCodex(world, model, "Go.", { config: "features.local_thread_store_compression = true" });
  assert(existsSync(`${old}.zst`));
  assertEquals((await world.json(["usage", "--json"])).total, model.totals().total);
});
