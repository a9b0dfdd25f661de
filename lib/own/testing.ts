import { type Call, type Event, type FinishedCall, MAIN } from "../core/event.ts";
import { gateFor } from "../core/features.ts";
import { shared } from "./capture.ts";
import { decideOwn, type Memory } from "./decide.ts";
import { checkHook } from "./handlers.ts";
import type { AnyState, Hook, Inputs } from "./types.ts";

/** Where the hook is to think that it runs. */
export interface TestOptions {
  /** Default: `"claude"`. */
  host?: "claude" | "codex" | "gemini";
  /** The host's version. Default: one that can do all that the host can. */
  version?: string;
  /** Default: `"."`. */
  project?: string;
}

/** What came of an event. A field is there only if it applies. */
export interface Seen {
  /** What the agent reads from the hook: a note, a reason, or what takes a result's place. */
  agent?: string;
  /** What the user is shown. */
  user?: string;
  /** The tool does not run, or the prompt is not sent. */
  denied?: true;
  /** The agent's turn is ended. */
  stopped?: true;
  /** The agent wanted to stop, and goes on. */
  continued?: true;
}

/** One session. A call needs only the fields that the hook reads; `agent` is a subagent's id. */
export interface TestSession {
  sessionStart(origin?: Inputs["sessionStart"]["origin"]): Promise<Seen>;
  prompt(text: string): Promise<Seen>;
  beforeTool(call: Partial<Call>, agent?: string): Promise<Seen>;
  afterTool(call: Partial<FinishedCall>, agent?: string): Promise<Seen>;
  afterStep(calls: Partial<FinishedCall>[], agent?: string): Promise<Seen>;
  stop(): Promise<Seen>;
}

const HOSTS = ["claude", "codex", "gemini"];
const NEWEST = "9999.0.0";

/** A module runs only once, so its hook is kept. Files load in turn, since the capture is global. */
const loaded = new Map<string, Promise<Hook>>();

async function capture(file: string, earlier: Promise<unknown>): Promise<Hook> {
  await earlier;
  let found: Hook | undefined;
  shared.hookkitCapture = (hook) => found = hook;
  await import(file).finally(() => delete shared.hookkitCapture);
  if (found === undefined) throw new Error(`Cannot test ${file}: it did not call runHook`);
  return found;
}

function load({ href }: URL): Promise<Hook> {
  if (!loaded.has(href)) loaded.set(href, capture(href, Promise.allSettled(loaded.values())));
  return loaded.get(href)!;
}

function inMemory(): Memory {
  const [counts, told] = [new Map<string, number>(), new Set<string>()];
  let state = "{}";
  return {
    open: () => JSON.parse(state),
    save: (text) => void (state = text),
    count: (key) => counts.get(key) ?? 0,
    setCount: (key, count) => void counts.set(key, count),
    isNew: (key) => !told.has(key) && Boolean(told.add(key)),
  };
}

/**
 * Starts a session with a hook, or with the file that passes it to `runHook`.
 *
 * @example
 * ```ts
 * import { testHook } from "@hookkit/core/testing";
 * import { assertEquals } from "@std/assert";
 *
 * const session = await testHook({ name: "no", beforeTool: () => ({ deny: "No." }) });
 * assertEquals(await session.beforeTool({ shell: "ls" }), { agent: "No.", denied: true });
 * ```
 */
export async function testHook<State extends object = AnyState>(
  source: URL | Hook<State>,
  { host = "claude", version = NEWEST, project = "." }: TestOptions = {},
): Promise<TestSession> {
  if (!HOSTS.includes(host)) {
    throw new RangeError(`Cannot test on ${JSON.stringify(host)}: use ${HOSTS.join(", ")}`);
  }
  const hook: unknown = source instanceof URL ? await load(source) : source;
  checkHook(hook);
  const can = gateFor(host, () => version);
  // A fault shows as the user would see it.
  const context = { can, project, memory: inMemory(), onFault() {} };

  const play = async (...events: Event[]): Promise<Seen> => {
    const { stop, deny, tell, notify, output, continueWith } = await decideOwn(
      hook,
      events,
      context,
    );
    const isPrompt = events[0]?.kind === "prompt";
    const stops = stop !== undefined && can("stopAgent");
    const join = (...texts: (string | false | undefined)[]): string | undefined =>
      texts.filter((text) => typeof text === "string").join("\n") || undefined;
    const reason = !isPrompt && (deny ?? (!stops && stop));
    // Leaves out the fields that are not set.
    return JSON.parse(JSON.stringify({
      agent: join(reason, output?.texts[0], tell, continueWith),
      user: join(notify, isPrompt && deny, stops && stop),
      denied: deny !== undefined || undefined,
      stopped: stops || undefined,
      continued: continueWith !== undefined || undefined,
    }));
  };
  const callOf = (call: Partial<Call>): Call => ({ tool: "tool", input: {}, ...call });
  const finish = (call: Partial<Call>): FinishedCall => ({
    result: "",
    failed: false,
    ...callOf(call),
  });

  return {
    sessionStart: (origin = "new") => play({ kind: "session-start", agent: MAIN, origin }),
    prompt: (text) => play({ kind: "prompt", agent: MAIN, human: true, text }),
    beforeTool: (call, agent = MAIN) => play({ kind: "before-tool", agent, call: callOf(call) }),
    afterTool(given, agent = MAIN) {
      const call = finish(given);
      const output = { result: { kind: "other" as const, texts: [call.result] } };
      const isReplaceable = !call.failed && !call.write;
      return play({ kind: "after-tool", agent, call, ...isReplaceable && { output } });
    },
    afterStep(given, agent = MAIN) {
      const steps = host === "claude" ? [given] : given.map((call) => [call]);
      return play(
        ...steps.map((calls): Event => ({ kind: "step", agent, calls: calls.map(finish) })),
      );
    },
    stop: () => play({ kind: "stop", agent: MAIN, continued: false, mayHaveContinued: true }),
  };
}
