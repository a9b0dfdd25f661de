// A plan's percent is a gauge that other machines move too, so readings are kept and never summed.

/** How much of one of the plan's windows is used. */
export interface PlanReading {
  window: "five-hour" | "week";
  percent: number;
  /** Epoch milliseconds. */
  resetsAt: number;
}

/** The first and the latest reading of one five-hour window of one host's plan. */
export interface PlanSpan {
  host: string;
  resetsAt: number;
  from: number;
  to: number;
}

/** Hosts give the time of one reset a little differently from reading to reading. */
const SAME_RESET_MS = 30 * 60_000;

/** Gives `spans` with a new reading in them. After a reset the gauge starts from 0. */
export function followPlan(spans: PlanSpan[], host: string, readings: PlanReading[]): PlanSpan[] {
  const reading = readings.find(({ window }) => window === "five-hour");
  if (reading === undefined) return spans;
  const { percent, resetsAt } = reading;
  const last = spans.findLast((span) => span.host === host);
  if (last === undefined || resetsAt > last.resetsAt + SAME_RESET_MS) {
    return [...spans, { host, resetsAt, from: last ? 0 : percent, to: percent }];
  }
  if (resetsAt < last.resetsAt - SAME_RESET_MS || percent <= last.to) return spans;
  return spans.map((span) => span === last ? { ...span, to: percent } : span);
}

/** The points used since the first reading. Each host has a plan of its own: the most used counts. */
export function pointsUsed(spans: PlanSpan[]): number {
  const byHost: Record<string, number> = {};
  for (const { host, from, to } of spans) byHost[host] = (byHost[host] ?? 0) + to - from;
  return Math.max(0, ...Object.values(byHost));
}

/** The level of the fullest window that has not been reset yet. */
export function planLevel(readings: PlanReading[], now: number): number | undefined {
  const current = readings.filter(({ resetsAt }) => resetsAt > now);
  return current.length > 0 ? Math.max(...current.map(({ percent }) => percent)) : undefined;
}
