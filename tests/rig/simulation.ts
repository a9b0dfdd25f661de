// A fan-out of real subagents, played in virtual time against the pure budget decision.
import { nextInLine, retire } from "../../lib/budget/agents.ts";
import { priceOf } from "../../lib/prices/price.ts";
import { costOf } from "../../lib/spend/usage.ts";
import { decideBudget, DEFAULT_CONFIG, emptyLedger, recordSpend } from "../../mod.ts";
import { seeded } from "./random.ts";
import { drawSubagents, growthAfter, lessCuts } from "./traces.ts";

export type Route = "in process" | "command hooks" | "Codex";

const MODEL = "claude-opus-5-6";
/** No agent awaits so many promises between two of its events. */
const QUIET_TICKS = 12;
const MAIN_CONTEXT = 20_000;

export function planFanOut(seed: number, set: string, route: Route) {
  const random = seeded(seed);
  const subagents = drawSubagents(random, set, random.between(8, 60)).map((requests, index) => (
    { id: `w${index}`, requests, delays: requests.map(() => random.between(2000, 10_000)) }
  ));
  // Only in process can a workflow's subagents be refused.
  const via = route === "in process" ? random.pick(["workflow", "background"]) : "background";
  return {
    seed,
    route,
    subagents,
    via,
    lanes: random.between(4, 16),
    share: 0.2 + 0.6 * random.fraction(),
  };
}

/** Plays a plan, with no budget if `ceiling` is left out. */
export async function simulate(
  { seed, route, subagents, via, lanes },
  unit: "tokens" | "usd",
  ceiling?: number,
) {
  const { between, fraction } = seeded(seed);
  const budgets = ceiling ? [{ id: "b", scope: { ledger: "s" }, unit, ceiling, startedAt: 0 }] : [];
  const [inProcess, isCodex] = [route === "in process", route === "Codex"];
  const can = (feature) => !isCodex || !["replaceResult", "stopAgent"].includes(feature);
  const context = {
    budgets,
    settings: DEFAULT_CONFIG.budget,
    can,
    attended: false,
    gatesRequests: inProcess,
    canHold: inProcess,
  };
  const outcome = {
    main: 0,
    spent: 0,
    finished: 0,
    finishedTasks: 0,
    lost: 0,
    time: 0,
    woundDown: false,
  };
  const [timers, held, unread] = [[], new Map(), []];
  let [ledger, now, raised] = [emptyLedger(), 0, 0];

  const sleep = (ms: number) => new Promise((wake) => timers.push({ at: now + ms, wake }));
  const count = (spends) => ledger = recordSpend(ledger, spends, budgets);

  function raise(agent: string, kind: string, fields = {}) {
    raised++;
    if (!ceiling) return {};
    // A transcript is now and then one response behind.
    const lags = kind === "step" && fraction() < 0.2 && unread.at(-1)?.agent === agent;
    if (unread.length > 0) count(unread.splice(0, unread.length - (lags ? 1 : 0)));
    const decision = decideBudget({ agent, kind, ...fields }, ledger, { ...context, now });
    ledger = retire(decision.ledger).ledger;
    const actions = Object.fromEntries(decision.actions.map((action) => [action.kind, action]));
    outcome.woundDown ||= "tell-user" in actions;
    const next = nextInLine(ledger, undefined)?.id;
    if (next !== actions.hold?.key && kind !== "request" && kind !== "tool") held.get(next)?.();
    return actions;
  }

  async function request(agent: string, usage, ms: number) {
    if (inProcess && raise(agent, "request")["stop-agent"]) return undefined;
    await sleep(ms);
    const cost = unit === "usd" ? priceOf({ usage, model: MODEL }) : costOf(usage);
    outcome.spent += cost;
    if (agent === "lead") outcome.main += cost;
    const spend = { agent, at: now, usage, model: MODEL };
    if (inProcess) count([spend]);
    else unread.push(spend);
    return cost;
  }

  /** Gives the tokens that were cut from the step's results, and what the agent was told. */
  function step(agent: string, tokens: number) {
    const calls = isCodex ? between(1, 5) : 1;
    const said = { cut: 0 };
    for (let call = 0; call < calls; call++) {
      const texts = ["x".repeat(4 * tokens / calls)];
      const output = { result: { kind: "other", texts } };
      const cut =
        raise(agent, "tool", { tokens: Math.ceil(1.1 * tokens / calls), output })["replace-result"];
      if (cut) said.cut += Math.floor((texts[0].length - cut.texts[0].length) / 4);
      Object.assign(said, raise(agent, "step", { ofOneCall: isCodex }));
    }
    return said;
  }

  let [mainContext, mainAdds, reports, running] = [0, MAIN_CONTEXT, 0, 0];
  function mainRequest() {
    const usage = { input: 3, output: 150, cacheRead: mainContext, cacheWrite: mainAdds };
    [mainContext, mainAdds, reports] = [mainContext + mainAdds + 3, 150, 0];
    return request("lead", usage, 3000);
  }

  async function spawn({ id }) {
    const fields = {
      id,
      polled: isCodex,
      of: "worker",
      background: via === "background" && !isCodex,
      inWorkflow: via === "workflow",
    };
    let actions;
    while ((actions = raise("lead", "dispatch", fields)).hold) {
      await new Promise((wake) => held.set(id, wake));
    }
    if (actions["refuse-dispatch"]) return false;
    raise("lead", "spawned", { id, started: true, child: id });
    return true;
  }

  async function work({ id, requests, delays }) {
    running++;
    raise(id, "worker-start", { type: "worker", inWorkflow: via === "workflow" });
    let [cost, said, earlierCuts] = [0, { cut: 0 }, 0];
    for (let index = 0;; index++) {
      const paid = said["stop-agent"] && !isCodex
        ? undefined
        : await request(id, lessCuts(requests[index], said.cut, earlierCuts), delays[index]);
      if (paid === undefined) outcome.lost++;
      cost += paid;
      const isDone = index === requests.length - 1;
      if (paid !== undefined && isDone && !said["tell-agent"]) {
        outcome.finished += cost;
        outcome.finishedTasks++;
      }
      if (paid === undefined || isDone || said["tell-agent"] || said["stop-agent"]) {
        mainAdds += requests[index].output + 50;
        break;
      }
      earlierCuts += said.cut;
      said = step(id, growthAfter(requests, index));
    }
    raise(id, "worker-stop", { type: "worker", continued: false });
    running--;
    reports++;
  }

  async function main() {
    raise("lead", "prompt", { human: true });
    await mainRequest();
    if (via === "workflow") {
      const queue = [...subagents];
      raise("lead", "dispatch", { of: "workflow", background: true });
      running++;
      Promise.all(Array.from({ length: lanes }, async () => {
        for (let next; (next = queue.shift());) if (await spawn(next)) await work(next);
      })).then(() => running--);
    } else await Promise.all(subagents.map(async (one) => void (await spawn(one) && work(one))));
    raise("lead", "step", { ofOneCall: isCodex });
    // Whatever ends while it is asked wakes it again. On Codex it waits with a tool.
    for (;;) {
      await mainRequest();
      if (running + reports === 0) break;
      if (!isCodex) raise("lead", "stop", { continued: false });
      while (via === "workflow" ? running > 0 : reports === 0) await sleep(500);
      if (isCodex) step("lead", mainAdds);
      else {raise("lead", "prompt", {
          human: false,
          tokens: mainAdds,
          workflow: via === "workflow" ? {} : undefined,
        });}
    }
    outcome.time = now;
  }

  let isOver = false;
  const whole = main().finally(() => isOver = true);
  for (;;) {
    // Lets every agent that was woken go as far as it can.
    for (let quiet = 0, seen = raised; quiet < QUIET_TICKS; seen = raised) {
      await null;
      quiet = seen === raised ? quiet + 1 : 0;
    }
    if (isOver) return whole.then(() => outcome);
    if (timers.length === 0 || now > 1e8) throw new Error(`Fan-out ${seed} is stuck`);
    const timer = timers.sort((a, b) => b.at - a.at).pop();
    now = timer.at;
    timer.wake();
  }
}

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) =>
    a - b
  )[Math.min(values.length - 1, Math.ceil(share * values.length) - 1)];

/** Plays some fan-outs under tight ceilings, and under ceilings of 1.5 times their cost. */
export async function simulateMany(
  count: number,
  set: string,
  route: Route,
  unit: "tokens" | "usd",
) {
  const [tight, ample] = [[], []];
  for (let seed = 0; seed < count; seed++) {
    const plan = planFanOut(seed, set, route);
    const free = await simulate(plan, unit);
    const ceiling = plan.share * free.spent;
    const { spent, finished, lost, main } = await simulate(plan, unit, ceiling);
    tight.push({
      main: main / ceiling,
      spent: spent / ceiling,
      finished: finished / ceiling,
      lost,
    });
    const { finishedTasks, time, woundDown } = await simulate(plan, unit, 1.5 * free.spent);
    ample.push({
      isDone: finishedTasks === plan.subagents.length,
      time: time / free.time,
      woundDown,
    });
  }
  const share = (runs, test) => runs.filter(test).length / count;
  return {
    toFinished: tight.reduce((sum, { finished }) => sum + finished, 0) / count,
    toMain: tight.reduce((sum, { main }) => sum + main, 0) / count,
    spent: tight.reduce((sum, { spent }) => sum + spent, 0) / count,
    within: share(tight, ({ spent }) => spent <= 1.02),
    most: quantile(tight.map(({ spent }) => spent), 1),
    lostReports: tight.filter(({ lost }) => lost > 0).length,
    allFinish: share(ample, ({ isDone }) => isDone),
    falseWindDowns: share(ample, ({ woundDown }) => woundDown),
    inTime: share(ample, ({ time }) => time <= 1.3),
    slowdown: quantile(ample.map(({ time }) => time), 0.9),
  };
}
