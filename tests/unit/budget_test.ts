import { assert, assertEquals } from "@std/assert";
import { decideBudget, DEFAULT_CONFIG, emptyLedger, recordSpend } from "../../mod.ts";
import { simulateMany } from "../rig/simulation.ts";

/** A session under a ceiling of 100,000. Each method gives the kinds of the actions that follow. */
function session({ settings = {}, limits = {}, ...more } = {}) {
  const budget = { id: "b", scope: { ledger: "s" }, ceiling: 100_000, startedAt: 0, ...limits };
  const context = { now: 1, budgets: [budget], can: () => true, attended: true, ...more };
  let ledger = emptyLedger();
  function raise(kind: string, agent = "lead", fields = {}) {
    const all = { ...context, settings: { ...DEFAULT_CONFIG.budget, ...settings } };
    const before = JSON.stringify(ledger);
    const decision = decideBudget({ kind, agent, ...fields }, ledger, all);
    assertEquals(JSON.stringify(ledger), before, "the ledger that came in is not changed");
    for (const { kind, text } of decision.actions) {
      assertEquals(
        text?.includes("hookkit budget") ?? false,
        ["tell-user", "refuse-prompt"].includes(kind),
        text,
      );
    }
    ledger = decision.ledger;
    return decision.actions.map((action) => action.kind).join(" ");
  }
  return {
    budget,
    context,
    raise,
    dispatch: () => raise("dispatch", "lead", { of: "worker", background: false }),
    start: (id: string) => raise("worker-start", id, { type: "worker" }),
    spend(input: number, agent = "lead", kind = "side") {
      const usage = { input, output: 0, cacheRead: 0, cacheWrite: 0 };
      ledger = recordSpend(ledger, [{ agent, at: context.now, usage, kind }], [budget]);
    },
  };
}

Deno.test("wind-down begins at 90%, is told once, and is told again after a raise", () => {
  const { spend, raise, dispatch, budget } = session();
  spend(89_999);
  assertEquals(raise("step"), "");
  spend(1);
  assertEquals([raise("step"), raise("step"), dispatch()], [
    "tell-agent tell-user",
    "",
    "refuse-dispatch",
  ]);
  budget.ceiling = 200_000;
  assertEquals([raise("step"), raise("step"), dispatch()], ["tell-agent tell-agent", "", ""]);
  spend(90_000);
  assertEquals(raise("step"), "tell-agent tell-user");
});

Deno.test("wind-down begins early when the reports need the rest, and lasts until a person's next prompt", () => {
  const { spend, raise, start, dispatch, context } = session();
  spend(100, "lead", "turn");
  for (const id of ["a", "b", "c"]) start(id);
  for (const id of ["a", "b", "c"]) spend(15_000, id, "turn");
  assertEquals(raise("step", "a"), "tell-agent tell-user");
  for (const id of ["a", "b", "c"]) raise("worker-stop", id, { type: "worker" });
  context.now += 60_000;
  assertEquals(dispatch(), "refuse-dispatch");
  assertEquals([raise("prompt", "lead", { human: false }), dispatch()], [
    "tell-agent tell-agent",
    "refuse-dispatch",
  ]);
  assertEquals([raise("prompt", "lead", { human: true }), dispatch()], [
    "tell-agent tell-agent",
    "",
  ]);
});

for (
  const [name, options, worker, lead, dispatched] of [
    ["advise", { settings: { enforce: "advise" }, attended: false }, "", "", ""],
    [
      "workers",
      { settings: { enforce: "workers" }, attended: false },
      "stop-agent",
      "",
      "refuse-dispatch",
    ],
    ["all", { settings: { enforce: "all" } }, "stop-agent", "stop-agent", "refuse-dispatch"],
    ["an attended run", {}, "stop-agent", "stop-agent", "refuse-dispatch"],
    ["an unattended run", { attended: false }, "stop-agent", "stop-agent", "refuse-dispatch"],
    ["a host that cannot stop", { attended: false, can: () => false }, "", "", "refuse-dispatch"],
  ]
) {
  Deno.test(`who is stopped at the ceiling: ${name}`, () => {
    const { spend, raise, start, dispatch } = session(options);
    start("w");
    spend(100_000);
    assertEquals(raise("step"), "tell-agent tell-user");
    raise("step", "w");
    assertEquals([raise("step", "w"), dispatch()], [worker, dispatched]);
    assertEquals(raise("step").match(/stop-agent/)?.[0] ?? "", lead);
  });
}

for (
  const [name, release] of [
    ["it stops", ({ raise }) => raise("worker-stop", "w", { type: "worker" })],
    [
      "the host no longer lists it",
      ({ raise }) => raise("stop", "lead", { running: { workers: [], workflows: 0 } }),
    ],
    ["the session is resumed", ({ raise }) => raise("session-start", "lead", { origin: "resume" })],
    [
      "it fails",
      ({ raise }) => raise("worker-stop", "w", { failed: true }),
    ],
    ["it has been silent for 30 minutes", ({ context }) => context.now += 30 * 60_000],
  ]
) {
  Deno.test(`a worker's parallel slot is free once ${name}`, () => {
    const run = session({ limits: { maxParallel: 1 } });
    assertEquals([run.dispatch(), run.dispatch(), run.start("w"), run.dispatch()], [
      "",
      "refuse-dispatch",
      "",
      "refuse-dispatch",
    ]);
    release(run);
    assertEquals(run.dispatch(), "");
  });
}

Deno.test("requests that a lagging transcript does not show yet are held back from the rest", () => {
  const { spend, raise, start } = session();
  for (const id of ["a", "b"]) start(id);
  for (const id of ["a", "a", "b", "b"]) spend(9000, id, "turn");
  assertEquals([raise("step", "a"), raise("step", "a")], ["", ""]);
  assertEquals(raise("step", "a"), "tell-agent tell-user");
});

Deno.test("more is kept back where a subagent's request cannot be refused", () => {
  for (const [gatesRequests, expected] of [[true, ""], [false, "tell-agent tell-user"]]) {
    const { spend, raise, start } = session({ gatesRequests });
    start("w");
    spend(10_000, "w", "turn");
    spend(44_000);
    assertEquals(raise("step", "w"), expected);
  }
});

Deno.test("nothing more is kept back for another run's subagents", () => {
  const peers = { b: { totals: [], started: 4, running: 4, reserve: 35_000, toFinish: 0 } };
  const { spend, raise } = session({ peers });
  spend(60_000);
  assertEquals(raise("step"), "");
});

Deno.test("one huge first request is not expected of every subagent", () => {
  const { spend, raise, start } = session({ limits: { ceiling: 1_500_000 } });
  const ids = [..."abcdefghijkl"];
  for (const id of ids) start(id);
  for (const id of ids.slice(0, 6)) spend(id === "a" ? 150_000 : 5000, id, "turn");
  assertEquals(raise("step", "b"), "");
});

for (
  const [name, behind, fields, expected] of [
    ["starts if it is the last in line", 0, {}, ""],
    ["waits on if more are behind it", 3, {}, "hold"],
    ["waits on in a workflow, which may bring more", 0, { inWorkflow: true }, "hold"],
  ]
) {
  Deno.test(`a held spawn that fits only with no margin ${name}`, () => {
    const { spend, raise } = session({
      canHold: true,
      gatesRequests: true,
      attended: false,
      limits: { ceiling: 450_000 },
    });
    const spawn = (id) =>
      raise("dispatch", "lead", { id, of: "worker", background: false, ...fields });
    spend(5000, "lead", "turn");
    assertEquals([spawn("a"), spawn("b")], ["", "hold"]);
    for (let index = 0; index < behind; index++) assertEquals(spawn(`c${index}`), "hold");
    assertEquals(spawn("b"), expected);
  });
}

Deno.test("a prompt in mid-turn frees no slot", () => {
  const { dispatch, start, raise } = session({ limits: { maxParallel: 1 } });
  [dispatch(), start("w"), raise("prompt", "lead", { human: true })];
  assertEquals(dispatch(), "refuse-dispatch");
});

Deno.test("a main agent that ignores its notes is stopped, and the user is told of each state", () => {
  const { spend, raise } = session();
  const stepAfter = (tokens: number) => (spend(tokens), raise("step"));
  assertEquals([95_000, 1000, 5000, 1000].map(stepAfter), [
    "tell-agent tell-user",
    "",
    "tell-agent tell-user",
    "stop-agent tell-user",
  ]);
  assertEquals(raise("prompt", "lead", { human: true }), "refuse-prompt");
});

Deno.test("a main agent that has no step to read a note at sends no request past the ceiling", () => {
  const { spend, raise } = session();
  const requestAfter = (tokens: number) => (spend(tokens, "lead", "turn"), raise("request"));
  assertEquals([30_000, 30_000, 30_000].map(requestAfter), ["", "", "stop-agent tell-user"]);
});

Deno.test("a stopped subagent sends no more, though the host does not say whose request it is", () => {
  const { spend, raise, start } = session();
  start("w");
  spend(30_000, "w", "turn");
  assertEquals(raise("step", "w"), "tell-agent tell-user");
  assertEquals(raise("request", "unknown"), "");
  spend(30_000, "w", "turn");
  assertEquals([raise("step", "w"), raise("request", "unknown")], ["stop-agent", "stop-agent"]);
});

Deno.test("a spawn that the user denies is refunded, and one that starts late counts once", () => {
  const { dispatch, start, raise, context } = session({ limits: { maxAgents: 1 } });
  assertEquals([dispatch(), raise("step"), dispatch()], ["", "", ""]);
  context.now += 61_000;
  assertEquals([start("w"), dispatch()], ["", "refuse-dispatch"]);
});

Deno.test("a message that restarts a finished subagent needs a slot", () => {
  const { start, raise } = session({ limits: { maxParallel: 1 } });
  for (const id of ["a", "b"]) [start(id), raise("worker-stop", id, { type: "worker" })];
  const restart = (child) =>
    raise("dispatch", "lead", { of: "follow-up", background: true, child });
  assertEquals([restart("a"), restart("b")], ["", "refuse-dispatch"]);
});

Deno.test("five calls of one response, each with a hook of its own, are one request", () => {
  const { spend, raise, start } = session();
  start("w");
  spend(15_000, "w", "turn");
  for (let call = 0; call < 5; call++) assertEquals(raise("step", "w", { ofOneCall: true }), "");
});

Deno.test("maxAgents counts dispatched and workflow workers, each once", () => {
  const { dispatch, start, raise } = session({ limits: { maxAgents: 2 }, gatesRequests: true });
  assertEquals([dispatch(), start("a"), start("b"), start("a")], ["", "", "", ""]);
  assertEquals([start("c"), raise("request", "c"), dispatch()], [
    "stop-agent",
    "stop-agent",
    "refuse-dispatch",
  ]);
});

Deno.test("feedback is not asked for when the budget does not cover it", () => {
  for (const [size, expected] of [[2000, "continue-turn"], [9000, ""]]) {
    const { spend, raise, start } = session({ feedback: true });
    start("w");
    spend(size, "w", "turn");
    spend(90_000 - size);
    assertEquals(raise("worker-stop", "w", { type: "worker", continued: false }), expected);
  }
});

for (const route of ["in process", "command hooks", "Codex"]) {
  Deno.test(`${route}: fan-outs of real subagents keep their reports and their ceiling`, async () => {
    const { most, lostReports } = await simulateMany(5, "held out", route, "tokens");
    assert(most <= 1.02, `spent ${most} of the ceiling`);
    assertEquals(lostReports, 0);
  });
}

Deno.test("a new day ends the wait for an answer", () => {
  const { spend, raise, budget, context } = session({ canHold: true, limits: { every: "day" } });
  spend(95_000);
  assertEquals([raise("tool"), raise("tool")], ["hold", "hold"]);
  budget.startedAt = context.now = 5;
  // The engine counts a new period from nothing.
  spend(-95_000);
  assertEquals(raise("tool"), "");
});

Deno.test("the plan's reset ends the wait for an answer", () => {
  const plan = [{ window: "five-hour", percent: 89, resetsAt: 5 }];
  const limits = { id: "plan", unit: "plan", ceiling: 90 };
  const { raise, context } = session({ canHold: true, plan, limits });
  assertEquals([raise("tool"), raise("tool")], ["hold", "hold"]);
  context.now = 5;
  assertEquals(raise("tool"), "");
});
