// The engine: one message in, one answer out, and the only crash boundary between them.

import { hasLimit, isLive } from "../../lib/budget/budget.ts";
import { optionOf } from "../../lib/budget/question.ts";
import { type Decision, gate } from "../../lib/core/decision.ts";
import { MAIN } from "../../lib/core/event.ts";
import { gateFor } from "../../lib/core/features.ts";
import { runHooks } from "../../lib/core/hook.ts";
import { type Context, STATELESS_HOOKS } from "../../lib/hooks.ts";
import { messageOf } from "../../lib/json.ts";
import { printable } from "../../lib/printable.ts";
import { adviceFor } from "../../lib/truncate/notice.ts";
import { realFolder } from "../files.ts";
import type { Call, Message } from "../hosts/host.ts";
import { HOSTS, versionOf } from "../hosts/mod.ts";
import type { Answer } from "../relay/protocol.ts";
import { appendLog, logFault } from "../store/log.ts";
import { migrate } from "../store/migrate.ts";
import { prune } from "../store/prune.ts";
import { BUDGETS, readIfValid, RUN } from "../store/records.ts";
import { runIdOf } from "../store/runs.ts";
import { LockTimeout } from "../store/store.ts";
import { untilFailure } from "../store/until_failure.ts";
import { budgetsAt } from "./budgets.ts";
import { closeRun } from "./count.ts";
import { decideCall, isShown, type Outcome } from "./decide.ts";
import type { Services } from "./services.ts";

/** Never throws: whatever fails, the host gets a reply that it accepts, and the fault is kept. */
export async function handle(message: Message, services: Services): Promise<Answer> {
  if (message.env.HOOKKIT_OFF === "1") return { reply: {} };
  const { store, clock } = services;
  const host = HOSTS[message.host];
  try {
    const call = host.read(message);
    if (call === undefined) return { reply: {} };
    if ("stranger" in call) {
      const text = `${call.stranger} ran the hooks of ${message.host}. hookkit does not guard it`;
      if (store.markOnce(`${text} ${message.pid}`)) logFault(store, clock.now(), text);
      return { reply: {} };
    }
    const { outcome, failed } = await decideOrFallBack(message, call, services);
    const decision = withOriginalSaved(outcome.decision, services);
    const notify = linesForUser(message, call, outcome, services);
    const { hold, ask } = decision;
    const reply = host.reply(message, { ...decision, notify });
    return { reply, hold, ask, notify, wake: outcome.wake, band: outcome.band, failed };
  } catch (error) {
    logFault(store, clock.now(), "Cannot answer a hook call", error);
    const text = `hookkit: Cannot answer a hook call: ${printable(messageOf(error))}`;
    return { reply: {}, notify: store.markOnce(`${text} ${message.pid}`) ? text : undefined };
  }
}

async function decideOrFallBack(
  message: Message,
  call: Call,
  services: Services,
): Promise<{ outcome: Outcome; failed?: boolean }> {
  const { clock } = services;
  const store = untilFailure(services.store);
  let outcome: Outcome | undefined;
  try {
    await migrate(services.store, clock.now());
    outcome = await decideCall(message, call, { ...services, store });
    if (store.failure !== undefined) throw store.failure;
  } catch (error) {
    const what = `${call.events[0]?.kind ?? "A call"} of session ${call.session}`;
    logFault(services.store, clock.now(), what, error);
    const isCounted = outcome && store.written.includes(RUN.name(runIdOf(store, call.session)));
    outcome ??= withoutState(message, call, services, error);
    outcome.problems.push(`Budgets and reminders are not holding. ${messageOf(error)}`);
    return { outcome, failed: !isCounted };
  }
  await tidyUp(message, call, outcome, services);
  return { outcome };
}

/** What follows a decision, and must not cost the host its answer. */
async function tidyUp(
  message: Message,
  call: Call,
  { decision, quiet }: Outcome,
  services: Services,
): Promise<void> {
  const { store, clock } = services;
  try {
    logDecision(message, call, decision, services);
    for (const id of quiet) await closeRun(services, id);
    // OpenClaw does not say when a session starts.
    const kind = call.events[0]?.kind;
    if (kind === "session-start" || kind === "prompt") await prune(store, clock.now());
  } catch (error) {
    logFault(store, clock.now(), "Cannot tidy up the state folder", error);
  }
}

/** With no state, results are still cut, and a spawn that cannot be checked in time is refused. */
function withoutState(message: Message, call: Call, services: Services, error: unknown): Outcome {
  const { store, clock, loadConfig } = services;
  const project = realFolder(call.project ?? ".");
  const { config } = loadConfig(project, message.env.HOOKKIT_BUDGET);
  const can = gateFor(message.host, () => versionOf(message, call));
  const context: Context = {
    now: clock.now(),
    budgets: [],
    settings: config.budget,
    config,
    can,
    attended: false,
  };
  const outcome = {
    decision: runHooks(STATELESS_HOOKS, call.events, {}, context).decision,
    problems: [],
    quiet: [],
  };

  const [event] = call.events;
  if (!(error instanceof LockTimeout) || event?.kind !== "dispatch") return outcome;
  const place = {
    ledger: runIdOf(store, call.session),
    folders: [project],
    commands: message.env.HOOKKIT_RUN?.split(" "),
  };
  const isLimited = budgetsAt(services, readIfValid(store, BUDGETS)?.budgets ?? [], place, config)
    .some((budget) => hasLimit(budget) && isLive(budget, context.now));
  const deny = "[hookkit] The budget cannot be checked just now, so nothing was started.";
  return isLimited ? { ...outcome, decision: gate({ deny }, event, can) } : outcome;
}

/** A notice never names a file that is not there. */
function withOriginalSaved(decision: Decision, { store, clock, saveFile }: Services): Decision {
  const { output } = decision;
  if (output?.save === undefined) return decision;
  const { path, text } = output.save;
  try {
    saveFile(path, text);
    return decision;
  } catch (error) {
    logFault(store, clock.now(), "Cannot save the original of a shortened result", error);
    const texts = output.texts.map((one) => one.replace(adviceFor(path), adviceFor()));
    return { ...decision, output: { ...output, texts } };
  }
}

/** Adds each problem once a session, at an event whose message the host shows. */
function linesForUser(
  message: Message,
  call: Call,
  outcome: Outcome,
  { store }: Services,
): string | undefined {
  const problems = isShown(message, call) ? outcome.problems : [];
  // A temporary file's name differs at each call, and is still the same problem.
  const news = problems.filter((one) =>
    store.markOnce(`${call.session}\n${one.replace(/\.\d+\.tmp/g, "")}`)
  );
  const lines = [outcome.decision.notify ?? [], news.map((one) => `hookkit: ${printable(one)}`)]
    .flat();
  return lines.join("\n") || undefined;
}

/** A note's first line is all ours. Those that follow may quote a task or a result. */
function logDecision(
  { host }: Message,
  call: Call,
  decision: Decision,
  { store, clock }: Services,
): void {
  const { stop, deny, ask, hold, tell, continueWith, notify, output } = decision;
  const { session, events: [event] } = call;
  const deeds = {
    answered: event?.kind === "answer" ? optionOf(event.choice) : undefined,
    stopped: stop === "" ? "The budget is spent." : stop,
    refused: deny,
    asked: ask?.text,
    held: hold && !ask ? "It waits until the budget has room for it to finish." : undefined,
    told: tell,
    continued: continueWith,
    notified: notify,
    cut: output && "The result was larger than its limit, or than the budget could pay for.",
  };
  const { agent = MAIN, kind = "" } = event ?? {};
  for (const [did, text] of Object.entries(deeds)) {
    // A held event comes again and again.
    if (!text || (hold && !store.markOnce(`${session} ${hold} ${ask?.at}`))) continue;
    const lines = text.split("\n").filter((line, index) =>
      index === 0 || /^\[?hookkit\b/.test(line)
    );
    const why = lines.map((line) => line.replace(/^\[?hookkit[\]:] /, "")).join(" ");
    appendLog(store, "log", { at: clock.now(), host, session, agent, event: kind, did, why });
  }
}
