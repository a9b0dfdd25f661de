// The loop breaker. It uses nothing that a hook of your own cannot.
import { type FinishedCall, SOME_SUBAGENT } from "../core/event.ts";
import { hashText } from "../hash.ts";
import type { Answer, Hook } from "../own/types.ts";
import { printable } from "../printable.ts";

const MAX_CYCLE = 5;
const [NOTE_ROUND, STOP_ROUND] = [3, 5];
const PATIENT_S = 5;
/** Only the agents that have stepped most lately are followed. */
const MAX_AGENTS = 64;
const SECONDS: Record<string, number> = { m: 60, h: 3600, d: 86_400 };

/** One of an agent's latest steps. Its commands and results may hold secrets, and are not kept. */
interface Step {
  digest: number;
  /** The tool that failed, if one did. */
  failed?: string;
  sleeps?: boolean;
}

interface Trail {
  agent: string;
  /** The newest first. */
  steps: Step[];
  /** At `n - 1`: how many steps in a row have been the same as the one `n` before. */
  repeats: number[];
}

export const loops: Hook<{ trails: Trail[] }, false> = {
  name: "loops",
  state: { trails: [] },
  prompt({ state }) {
    state.trails = [];
  },
  afterStep({ agent, calls, state }) {
    // The same call by several agents is no loop.
    if (agent === SOME_SUBAGENT || calls.length === 0) return;
    const { steps = [], repeats = [] } = state.trails.find((one) => one.agent === agent) ?? {};
    const step = stepOf(calls);
    const trail = {
      agent,
      steps: [step, ...steps].slice(0, MAX_CYCLE),
      repeats: steps.map(({ digest }, at) => digest === step.digest ? (repeats[at] ?? 0) + 1 : 0),
    };
    state.trails = [trail, ...state.trails.filter((one) => one.agent !== agent)]
      .slice(0, MAX_AGENTS);
    return judge(trail);
  },
};

function stepOf(calls: FinishedCall[]): Step {
  return {
    digest: hashText(calls.map(digestOf).sort().join()),
    failed: calls.find(({ failed }) => failed)?.tool,
    sleeps: calls.some(({ shell = "" }) => sleeps(shell)) || undefined,
  };
}

/** A model rewords a command's description, and a host mixes its two streams in any order. */
function digestOf({ tool, shell, input, result }: FinishedCall): number {
  const lines = shell === undefined ? result : result.split("\n").sort().join("\n");
  return hashText(`${tool}\n${shell ?? JSON.stringify(input)}\n${lines}`);
}

function sleeps(command: string): boolean {
  const sleep = /\bsleep(?:\s+-s\w*)?[\s("']+(\d+(?:\.\d+)?)([mhd]\b)?/gi;
  return [...command.matchAll(sleep)]
    .some(([, amount, unit]) => Number(amount) * (SECONDS[unit] ?? 1) >= PATIENT_S);
}

function judge({ agent, steps, repeats }: Trail): Pick<Answer, "stop" | "tell" | "notify"> | void {
  const cycles = repeats.flatMap((count, at) => {
    const cycle = steps.slice(0, at + 1);
    const tool = cycle.find(({ failed }) => failed)?.failed;
    if (tool === undefined || cycle.some(({ sleeps }) => sleeps)) return [];
    const what = at === 0
      ? `the same failing ${printable(tool)} call`
      : `the same ${cycle.length} steps, with a failing ${printable(tool)} call,`;
    return { what, rounds: 1 + count / cycle.length };
  });
  const stuck = cycles.find(({ rounds }) => rounds >= STOP_ROUND);
  if (stuck) {
    const why = `repeated ${stuck.what} ${Math.floor(stuck.rounds)} times with the same results`;
    const who = agent === "main" ? "The agent" : `Subagent ${printable(agent)}`;
    return {
      stop: `[hookkit] Stopped: this agent ${why}. Do not try it again. Report what is blocking.`,
      notify: stuck.rounds === STOP_ROUND
        ? `hookkit: ${who} ${why}, so it was cut off. "loops": false in the config turns this off.`
        : undefined,
    };
  }
  const forming = cycles.find(({ rounds }) => rounds === NOTE_ROUND);
  return forming && {
    tell:
      `[hookkit] You have repeated ${forming.what} ${NOTE_ROUND} times with the same results. ` +
      `Try something else, or report what is blocking. At ${STOP_ROUND} you will be stopped. ` +
      `If you are waiting for something, sleep ${PATIENT_S} seconds or more between tries.`,
  };
}
