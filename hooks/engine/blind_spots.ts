// What keeps a budget from holding here, and so must be told to the user.

import { hasLimit, isLive } from "../../lib/budget/budget.ts";
import type { Ledger } from "../../lib/budget/ledger.ts";
import { MAIN } from "../../lib/core/event.ts";
import type { Context } from "../../lib/hooks.ts";
import { isGuessed } from "../../lib/prices/price.ts";
import { planLevel } from "../../lib/spend/plan.ts";
import { lastChangeOf } from "../files.ts";
import type { Call, Message } from "../hosts/host.ts";
import type { Session } from "../store/records.ts";

/** A new session's first rows can reach the disk after its first hooks. */
const STEPS_WITH_NO_TRANSCRIPT = 3;

export function blindSpots(
  { relay }: Message,
  call: Call,
  session: Session,
  ledger: Ledger,
  { budgets, now, plan = [], client, settings, can }: Context,
): string[] {
  const found: string[] = [];
  const [kind, isMain] = [call.events.at(-1)?.kind, call.events[0]?.agent === MAIN];
  if (call.hasOldPlugin && can("inProcess")) {
    found.push("The installed plugin is from another version of hookkit. Run: hookkit install");
  }
  const units = budgets.filter((one) => isLive(one, now) && hasLimit(one)).map(({ unit }) => unit);
  if (units.length === 0) return found;
  const { requests = 0 } = ledger.agents.find((one) => one.id === MAIN && one.client === client) ??
    {};

  if (!relay && isMain && requests === 0 && (kind === "step" || kind === "stop")) {
    const isMissing = session.transcript === undefined ||
      (lastChangeOf(session.transcript) === undefined &&
        (session.missed = (session.missed ?? 0) + 1) >= STEPS_WITH_NO_TRANSCRIPT);
    if (isMissing) {
      found.push(
        "This session writes no transcript, so its budget cannot be counted and does not hold. " +
          "Run it with session persistence on.",
      );
    }
  }
  // A session's start and end come through the command hooks even where the plugin runs.
  const isEdge = kind === undefined || kind === "session-start" || kind === "session-end";
  if (units.includes("plan") && planLevel(plan, now) === undefined && !isEdge) {
    const why = !call.givesPlan
      ? `this host gives ${relay ? "plugins" : "command hooks"} no reading of it`
      : call.spend || kind === "stop" || (!relay && requests > 1)
      ? "the model's answers have no reading of it, as with an API key"
      : undefined;
    if (why) {
      found.push(
        `A budget in percent of the plan does not hold: ${why}. Use dollars, such as 20usd.`,
      );
    }
  }
  if (units.includes("usd")) {
    for (const model of new Set(ledger.agents.flatMap(({ model }) => model ?? []))) {
      if (!isGuessed(model, settings.prices)) continue;
      found.push(
        `The price of ${
          JSON.stringify(model)
        } is not known, so its dollars are a guess. Set it in budget.prices.`,
      );
    }
  }
  return found;
}
