import type { Action } from "../core/decision.ts";
import type { Spawn } from "../core/event.ts";
import { end } from "./activity.ts";
import { nextInLine, workingSubagents } from "./agents.ts";
import { type BudgetCheck, countAdmitted, enforced, passedLimit, stop } from "./check.ts";
import { findAgent } from "./ledger.ts";
import { giveUpNote, NOTES } from "./notes.ts";
import { type BudgetStatus, priceFor } from "./status.ts";
import { marginBeyondWaiting } from "./task_cost.ts";

/** Not even a first request and a report fit, or an earlier spawn was refused. */
function cannotStart({ state, remaining }: BudgetStatus): boolean {
  return state !== "ok" || remaining < 0;
}

/**
 * Keeps a margin, except for the last spawns in line: once the budget is expected to pay for them
 * all, waiting would only cost time.
 */
function cannotFinish(
  { ledger, context }: BudgetCheck,
  noMoreWillCome: boolean,
  status: BudgetStatus,
): boolean {
  const waived = noMoreWillCome
    ? marginBeyondWaiting(ledger, context.now, priceFor(status.budget, context))
    : 0;
  // An early `windDownAt` asks for early reports, not for fewer subagents.
  return status.toFinish - waived > status.remaining;
}

/** Starts a subagent only when it and those that are running can finish. */
export function decideSpawn(check: BudgetCheck, spawn: Spawn): Action[] {
  const { agent, ledger, statuses, context, admitted } = check;
  if (spawn.of === "follow-up" && agent.status === "running") return [];
  const binding = enforced(check);
  const usedUp = passedLimit(binding, "maxAgents");
  const noSlot = spawn.of === "workflow" ? undefined : passedLimit(binding, "maxParallel");
  const short = binding.find(cannotStart);

  const mayWait = context.canHold && spawn.of !== "workflow" && binding.length > 0;
  if (
    mayWait && !usedUp && (short?.state ?? "ok") === "ok" &&
    mustWait(check, Boolean(noSlot || short))
  ) {
    agent.status = "waiting";
    countAdmitted(ledger, context, -admitted);
    return [{ kind: "hold", key: agent.id }];
  }

  const refusal = usedUp ?? (short && NOTES.spawnRefused(short)) ?? noSlot;
  if (refusal === undefined) {
    const advice = passedLimit(statuses, "maxAgents") ?? passedLimit(statuses, "maxParallel");
    return advice ? [{ kind: "tell-agent", text: advice }] : [];
  }
  if (short && !usedUp) check.short.push(short);
  countAdmitted(ledger, context, -admitted);
  if (spawn.of === "workflow") agent.workflows!--;
  else if (usedUp || short) end(ledger, agent, "not-started", context.now);
  else ledger.agents = ledger.agents.filter((other) => other !== agent);
  return [{ kind: "refuse-dispatch", text: refusal }];
}

/** A spawn waits only for something that will end by itself, so waiting cannot deadlock. */
function mustWait(check: BudgetCheck, isBlocked: boolean): boolean {
  const { agent, ledger, context: { client, now } } = check;
  const parent = findAgent(ledger, check.event.agent, client);
  // Tools start before the response that calls them has ended, and has shown any size.
  if (parent?.requests === 0 && parent.inFlight.length > 0) return true;

  agent.status = "waiting";
  const isNext = nextInLine(ledger, client) === agent;
  const isAlone = workingSubagents(ledger, now).every((other) => other.client !== client);
  agent.status = "starting";
  if (!isNext) return true;
  if (isAlone) return false;
  // More spawns may follow one that has just come, a response under way, or any of a workflow's.
  const noMoreWillCome = check.hasWaited === true && !parent?.inFlight.length &&
    agent.reportsBy !== "workflow";
  return isBlocked || enforced(check).some((status) => cannotFinish(check, noMoreWillCome, status));
}

/** Judges a subagent whose spawn the host did not show us, as with a workflow's on some routes. */
export function decideStart(check: BudgetCheck): Action[] {
  const { agent, ledger, context, admitted } = check;
  const binding = admitted > 0 ? enforced(check) : [];
  const short = binding.find(cannotStart);
  const reason = agent.stopReason ?? passedLimit(binding, "maxAgents") ??
    (short && NOTES.turnedAway(short));
  if (reason === undefined) return [];
  if (short) check.short.push(short);
  countAdmitted(ledger, context, -admitted);
  end(ledger, agent, "not-started", context.now);
  if (context.gatesRequests) return stop(check, reason);
  agent.stopReason = reason;
  return [{ kind: "tell-agent", text: giveUpNote(reason) }];
}
