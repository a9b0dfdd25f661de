// A script for Claude Code: a lead that dispatches workers once, then only collects their reports.
import { type ModelRequest, type Reply, type ToolCall, type Usage, workerPrompt } from "./model.ts";

export type Via = "foreground" | "background" | "workflow" | "default";

export interface FanOutOptions {
  via?: Via;
  workers?: number;
  /** The requests that a worker makes when left alone. The last one is its report. */
  requests?: number;
  /** What each agent's first request costs, and what each later one adds. */
  firstTokens?: number;
  growth?: number;
  leadGrowth?: number;
  /** How long the model takes. Workers and their requests count from 1. */
  delayMs?: (worker: number, request: number) => number;
  /** What a worker does once it has read a note from hookkit. */
  onNote?: "report" | "ignore";
  /** A worker's tool call at each step. */
  work?: ToolCall;
}

/** The tool calls that start the named workers. */
export function dispatch(via: Via, names: string[]): ToolCall[] {
  if (via === "workflow") {
    const meta = { name: "fan-out", description: "Fan out", phases: [{ title: "Work" }] };
    const script = `export const meta = ${JSON.stringify(meta)};
return await parallel(${JSON.stringify(names.map(workerPrompt))}.map((p) => () => agent(p)));`;
    return [{ name: "Workflow", input: { script } }];
  }
  return names.map((name) => ({
    name: "Agent",
    input: {
      description: `Worker ${name}`,
      prompt: workerPrompt(name),
      subagent_type: "general-purpose",
      run_in_background: via === "default" ? undefined : via === "background",
    },
  }));
}

/** Splits a request's cost over the four kinds, as a cached conversation does. */
export function usageOf(tokens: number, newTokens = tokens): Usage {
  const output = Math.min(250, Math.floor(tokens / 4));
  const input = Math.min(10, output);
  const cacheWrite = Math.min(newTokens, tokens - output - input);
  return { input, output, cacheWrite, cacheRead: tokens - output - input - cacheWrite };
}

/** Workers are named `w1`, `w2` and so on. */
export function fanOut(options: FanOutOptions = {}) {
  const { via = "foreground", workers = 12, requests = 9, onNote = "report" } = options;
  const { firstTokens = 4250, growth = 1500, leadGrowth = growth, delayMs = () => 0 } = options;
  const { work = { name: "Bash", input: { command: "echo working" } } } = options;
  const names = Array.from({ length: workers }, (_, index) => `w${index + 1}`);
  const reportOf = (name: string) => `Report of ${name}.`;
  const [started, handedIn, reported] = [new Set<string>(), new Set<string>(), new Set<string>()];

  function lead({ number, text }: ModelRequest): Reply {
    if (number === 1) return { calls: dispatch(via, names) };
    for (const name of names) if (text.includes(reportOf(name))) reported.add(name);
    return { text: `Collected ${reported.size} reports.` };
  }

  function worker({ agent, number, text, news }: ModelRequest): Reply {
    started.add(agent);
    // Asked again after its report, a worker repeats it with what it was told.
    if (handedIn.has(agent)) return { text: `${reportOf(agent)}\n${news}` };
    const isTold = onNote === "report" && text.includes("[hookkit]");
    if (number < requests && !isTold) return { calls: [work] };
    handedIn.add(agent);
    return { text: reportOf(agent) };
  }

  function script(request: ModelRequest): Reply {
    const { kind, agent, number } = request;
    if (kind !== "turn") return {};
    const step = agent === "lead" ? leadGrowth : growth;
    const usage = usageOf(firstTokens + step * (number - 1), number > 1 ? step : firstTokens);
    if (agent === "lead") return { ...lead(request), usage };
    return { ...worker(request), usage, delayMs: delayMs(names.indexOf(agent) + 1, number) };
  }

  return {
    script,
    /** The workers that sent a request. */
    started: () => names.filter((name) => started.has(name)),
    /** The workers whose report reached the lead. */
    reported: () => names.filter((name) => reported.has(name)),
  };
}
