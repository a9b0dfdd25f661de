// One call of a host through a hook of your own. The executable and the test kit both come here.
import { type Action, type Decision, gate, merge } from "../core/decision.ts";
import { type Event, MAIN } from "../core/event.ts";
import type { Gate } from "../core/features.ts";
import { type JsonObject, messageOf } from "../json.ts";
import { printable } from "../printable.ts";
import {
  actionsOf,
  callHandler,
  checkAnswer,
  DEFAULT_TIMEOUT_S,
  failsClosed,
  lackedBy,
  momentOf,
} from "./handlers.ts";
import type { Answer, HandlerName, Hook } from "./types.ts";

/** Codex and Gemini CLI would let a hook keep an agent going for ever. */
const MAX_CONTINUATIONS = 8;

/** What a hook keeps for one session. */
export interface Memory {
  /** Gives the state, and keeps the hook's other processes from it until this one ends. */
  open(): JsonObject | undefined;
  save(state: string): void;
  /** Small numbers of our own, which need no lock. One that was never set is 0. */
  count(key: string): number;
  setCount(key: string, count: number): void;
  /** Is true once for each key. */
  isNew(key: string): boolean;
}

export interface OwnContext {
  can: Gate;
  project: string;
  memory: Memory;
  onFault(what: string, error: unknown): void;
  /** Rejects when something that a handler started fails outside of its promise. */
  crash?: Promise<never>;
}

/** Runs the handlers for the events of one call. A handler's fault becomes a line for the user. */
export async function decideOwn(
  hook: Hook,
  events: Event[],
  context: OwnContext,
): Promise<Decision> {
  const { can, memory } = context;
  const actions: Action[] = [];
  for (const event of events.map((event) => recall(event, memory))) {
    const moment = momentOf(event);
    if (moment === undefined || hook[moment[0]] === undefined) continue;
    const [name] = moment;
    const problems: string[] = [];
    let answer: Answer = {};
    try {
      answer = await runHandler(hook, event, context);
    } catch (error) {
      context.onFault(`${name} failed`, error);
      problems.push(`${name} failed: ${messageOf(error)}`);
      if (failsClosed(hook, name)) {
        answer = { deny: `The hook ${hook.name} could not check this, so it is refused.` };
      }
    }
    if (event.kind === "stop") answer = limitContinuations(hook, answer, event.continued, memory);
    problems.push(...unmet(name, answer, event, can));
    // A host may drop what a subagent's event says, so the main agent's says it again.
    const news = problems.filter((one) => memory.isNew(`${event.agent === MAIN} ${one}`));
    for (const one of news) actions.push(...actionsOf({ notify: line(hook, one) }, event));
    actions.push(...actionsOf(answer, event));
  }
  return actions.length > 0 ? gate(merge(actions), events[0], can) : {};
}

function line({ name }: Hook, text: string): string {
  return `${name}: ${printable(text.slice(0, 500))}`;
}

/** Adds to an event what the host leaves out of it, and an earlier call has seen. */
function recall(event: Event, memory: Memory): Event {
  if (event.kind === "stop" && event.mayHaveContinued && !event.continued) {
    return { ...event, continued: memory.count("continued") > 0 };
  }
  if (event.kind === "after-tool" && event.failedId) memory.setCount(event.failedId, 1);
  if (event.kind !== "step" || event.ids === undefined) return event;
  const { ids } = event;
  const calls = event.calls?.map((call, at) => ({
    ...call,
    // Looking for a file that is not there costs a tenth of a hook call.
    get failed() {
      return call.failed || memory.count(ids[at]) > 0;
    },
  }));
  return { ...event, calls };
}

/** The state is kept only if the handler has changed it, and has ended well. */
async function runHandler(hook: Hook, event: Event, context: OwnContext): Promise<Answer> {
  const { project, memory, crash } = context;
  const moment = momentOf(event)!;
  let [state, before]: [object?, string?] = [];
  function open(): object {
    before ??= JSON.stringify({ ...hook.state, ...memory.open() });
    return state ??= JSON.parse(before);
  }
  let returned = callHandler(hook, moment, event, project, open);
  // A timer costs more than all the rest, so only a handler that waits gets one.
  if (typeof (returned as Promise<unknown>)?.then === "function") {
    returned = await inTime(hook, [returned, ...crash ? [crash] : []]);
  }
  const answer = checkAnswer(moment[0], returned);
  const after = JSON.stringify(state);
  if (after !== before) memory.save(after);
  return answer;
}

/** The first of some promises to settle, within the hook's timeout. */
function inTime({ timeout = DEFAULT_TIMEOUT_S }: Hook, promises: unknown[]): Promise<unknown> {
  let timer: ReturnType<typeof setTimeout>;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer in ${timeout} s`)), timeout * 1000);
  });
  return Promise.race([...promises, late]).finally(() => clearTimeout(timer));
}

function limitContinuations(
  hook: Hook,
  answer: Answer,
  continued: boolean,
  memory: Memory,
): Answer {
  if (!continued && !answer.continueWith) return answer;
  const before = continued ? memory.count("continued") : 0;
  const count = answer.continueWith ? before + 1 : 0;
  memory.setCount("continued", count > MAX_CONTINUATIONS ? 0 : count);
  if (count <= MAX_CONTINUATIONS) return answer;
  const text =
    `it has kept the agent going ${MAX_CONTINUATIONS} times in a row, and now lets it stop`;
  return { notify: line(hook, text) };
}

function unmet(name: HandlerName, answer: Answer, event: Event, can: Gate): string[] {
  const asked = (Object.keys(answer) as (keyof Answer)[]).filter((key) =>
    answer[key] !== undefined
  );
  return asked.flatMap((key) => {
    if (lackedBy(can, name).includes(key)) {
      const instead = key === "stop" ? "The agent gets the reason as the result" : "It is left out";
      return `${name} asked for "${key}", which this host or version cannot do. ${instead}.`;
    }
    if (key !== "output" || event.kind !== "after-tool" || event.output?.result.texts.length) {
      return [];
    }
    return `${name} asked for "output", but this result of ${event.call.tool} cannot be replaced.`;
  });
}
