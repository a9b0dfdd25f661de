import { assert, assertEquals } from "@std/assert";
import { decideBudget, DEFAULT_CONFIG, emptyLedger, recordSpend } from "../../mod.ts";
import { simulate } from "../rig/simulation.ts";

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
      assertEquals(text.includes("hookkit budget"), kind === "tell-user", text);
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
  assertEquals([raise("step"), raise("step"), dispatch()], ["tell-agent", "", ""]);
  spend(90_000);
  assertEquals(raise("step"), "tell-agent tell-user");
});

Deno.test("wind-down begins early when the reports need the rest, and lasts until a person's next prompt", () => {
  const { spend, raise, start, dispatch } = session();
  spend(100, "lead", "turn");
  for (const id of ["a", "b", "c"]) start(id);
  for (const id of ["a", "b", "c"]) spend(15_000, id, "turn");
  assertEquals(raise("step", "a"), "tell-agent");
  for (const id of ["a", "b", "c"]) raise("worker-stop", id, { type: "worker" });
  assertEquals(dispatch(), "refuse-dispatch tell-user");
  assertEquals([raise("prompt", "lead", { human: false }), dispatch()], [
    "tell-agent",
    "refuse-dispatch",
  ]);
  assertEquals([raise("prompt", "lead", { human: true }), dispatch()], ["tell-agent", ""]);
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
    ["an attended run", {}, "stop-agent", "", "refuse-dispatch"],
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
    assertEquals(raise("step").replace("tell-agent", ""), lead);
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
      "its turn was interrupted",
      ({ raise }) => [raise("step"), raise("prompt", "lead", { human: true })],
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
  for (const id of ["a", "a", "b", "b"]) spend(10_000, id, "turn");
  assertEquals([raise("step", "a"), raise("step", "a"), raise("step", "a")], ["", "", ""]);
  raise("worker-stop", "a", { type: "worker" });
  assertEquals([raise("step", "b"), raise("step", "b")], ["", "tell-agent"]);
});

Deno.test("a transcript adds nothing to what was metered, not even a compaction stamped later", () => {
  const { budget } = session();
  const spend = (at, input, more) => ({
    agent: "lead",
    at,
    usage: { input, output: 0, cacheRead: 0, cacheWrite: 0 },
    ...more,
  });
  const metered = [spend(10, 1, { metered: true }), spend(20, 20, { metered: true, kind: "side" })];
  const rows = [spend(9, 1), spend(25, 4000, { kind: "estimate" }), spend(30, 300)];
  const { agents } = recordSpend(emptyLedger(), [...metered, ...rows], [budget]);
  assertEquals(agents[0].spent.b.input, 321);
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

for (
  const [shape, most, mostLosing] of [["steady", 1, 0], ["varied", 1.1, 0], ["bursty", 1.3, 3]]
) {
  Deno.test(`1,000 random ${shape} fan-outs stay within ${most} × the ceiling`, () => {
    const runs = Array.from({ length: 1000 }, (_, seed) => simulate(seed, shape));
    const ratios = runs.map(({ ratio }) => ratio).sort((a, b) => a - b);
    const losing = runs.filter(({ lost }) => lost > 0).length;
    const over = ratios.filter((ratio) => ratio > 1).length;
    console.log([0, 50, 500, 999].map((at) => ratios[at].toFixed(2)).join(" "), { over, losing });
    assert(ratios[999] <= most && ratios[500] > 0.9 && losing <= mostLosing);
  });
}
