// A random fan-out played against the pure budget decision, as the in-process route would.
import { decideBudget, DEFAULT_CONFIG, emptyLedger, recordSpend } from "../../mod.ts";
import { seeded } from "./random.ts";

/**
 * `steady`: all workers open alike and grow by one step. `varied`: each has its own sizes, from
 * half to one and a half times those. `bursty`: as varied, and one step in ten is ten times as big.
 */
export type Shape = "steady" | "varied" | "bursty";

export function simulate(seed: number, shape: Shape) {
  const { between, fraction, pick } = seeded(seed);
  const opening = between(3000, 30_000);
  const growth = between(0, Math.min(4000, opening / 2));
  const [via, obeys] = [pick(["workflow", "background"]), fraction() < 0.7];
  const vary = (size: number) => shape === "steady" ? size : Math.round(size * (0.5 + fraction()));
  const workers = Array.from({ length: between(2, via === "workflow" ? 60 : 16) }, (_, index) => {
    const [sizes, step] = [[vary(opening)], vary(growth)];
    for (let left = between(2, 14); left > 0; left--) {
      sizes.push(sizes.at(-1) + (shape === "bursty" && fraction() < 0.1 ? 10 * step : step));
    }
    return { id: `w${index}`, sizes };
  });
  const unguarded = workers.flatMap(({ sizes }) => sizes).reduce((sum, size) => sum + size);
  const ceiling = Math.max(12 * opening, Math.round(unguarded * (0.15 + 0.75 * fraction())));

  const budgets = [{ id: "b", scope: { ledger: "s" }, ceiling, startedAt: 0 }];
  const context = { budgets, settings: DEFAULT_CONFIG.budget, can: () => true, attended: false };
  const timers = [];
  let [ledger, now, spent, leadRequests, lost] = [emptyLedger(), 0, 0, 0, 0];

  function raise(agent: string, kind: string, fields = {}) {
    const event = { agent, kind, ...fields };
    const decision = decideBudget(event, ledger, { ...context, now, gatesRequests: true });
    ledger = decision.ledger;
    return decision.actions.map((action) => action.kind);
  }

  /** Sends a request unless it is refused, and goes on when it is answered. */
  function request(agent: string, input: number, then: (wasSent: boolean) => void) {
    if (raise(agent, "request").includes("stop-agent")) return then(false);
    const usage = { input, output: 0, cacheRead: 0, cacheWrite: 0 };
    const answer = () => {
      spent += input;
      ledger = recordSpend(ledger, [{ agent, at: now, usage }], budgets);
      then(true);
    };
    timers.push({ at: now + between(100, 5000), answer });
  }

  const leadRequest = (then) => request("lead", opening + growth * leadRequests++, then);
  let [wakeUps, isLeadBusy] = [0, true];
  function leadStops() {
    raise("lead", "stop", { continued: false });
    isLeadBusy = wakeUps > 0;
    if (!isLeadBusy) return;
    wakeUps--;
    raise("lead", "prompt", { human: false });
    leadRequest(leadStops);
  }
  function wakeLead() {
    wakeUps++;
    if (!isLeadBusy) leadStops();
  }

  function work({ id, sizes }, done, number = 0, isTold = false) {
    if (number === 0) raise(id, "worker-start", { type: "worker" });
    request(id, sizes[number], (wasSent) => {
      if (!wasSent && number > 0 && obeys) lost++;
      if (wasSent && number + 1 < sizes.length && !(isTold && obeys)) {
        return work({ id, sizes }, done, number + 1, raise(id, "step").includes("tell-agent"));
      }
      raise(id, "worker-stop", { type: "worker", continued: false });
      done();
    });
  }

  function dispatch() {
    const isAdmitted = (of: string) =>
      !raise("lead", "dispatch", { of, background: true }).includes("refuse-dispatch");
    if (via === "background") {
      for (const worker of workers.filter(() => isAdmitted("worker"))) work(worker, wakeLead);
    } else if (isAdmitted("workflow")) {
      let lanes = between(1, 16);
      const next = () => workers.length > 0 ? work(workers.shift(), next) : --lanes || wakeLead();
      for (let lane = lanes; lane > 0; lane--) next();
    }
    raise("lead", "step");
    leadRequest(leadStops);
  }

  raise("lead", "prompt", { human: true });
  leadRequest(dispatch);
  while (timers.length > 0) {
    const timer = timers.sort((a, b) => b.at - a.at).pop();
    now = timer.at;
    timer.answer();
  }
  return { ratio: spent / ceiling, lost };
}
