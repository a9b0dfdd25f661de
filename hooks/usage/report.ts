import { MAIN } from "../../lib/core/event.ts";
import { isGuessed, type OwnPrices, priceOf } from "../../lib/prices/price.ts";
import { OTHER, type Spend } from "../../lib/spend/spend.ts";
import { addUsage, NO_USAGE, type Usage, usageJson } from "../../lib/spend/usage.ts";
import type { Session } from "./sessions.ts";

export const GROUPINGS = ["day", "model", "project", "session", "agent"] as const;
export type Grouping = typeof GROUPINGS[number];

export interface Totals extends Usage {
  total: number;
  usd: number;
  /** Some requests left no final record, and no total of the host's makes up for that. */
  lowerBound: boolean;
}

/** What `usage --json` prints. */
export interface Report extends Totals {
  /** The models whose price is a guess. */
  guessed: string[];
  /** Days are in order. Anything else has the dearest first. */
  rows?: (Totals & { name: string })[];
}

interface Sum {
  usage: Usage;
  usd: number;
  lowerBound: boolean;
}

/** The date in local time. */
function dayOf(at: number): string {
  const date = new Date(at);
  const pad = (part: number): string => String(part).padStart(2, "0");
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

const NAMES: Record<Grouping, (spend: Spend, session: Session) => string> = {
  day: ({ at }) => dayOf(at),
  model: ({ model }) => model ?? OTHER,
  project: (_, { project }) => project ?? "unknown",
  session: (_, { id }) => id,
  agent: ({ agent }) => agent === MAIN ? "main" : agent,
};

const noSum = (): Sum => ({ usage: NO_USAGE, usd: 0, lowerBound: false });

function add(sum: Sum, { kind, usage }: Spend, usd: number): void {
  sum.lowerBound ||= kind === "estimate" || Boolean(usage.unfinished);
  if (kind === "estimate") return;
  sum.usage = addUsage(sum.usage, usage);
  sum.usd += usd;
}

function totalsOf({ usage, usd, lowerBound }: Sum): Totals {
  return { ...usageJson(usage), usd: Math.round(usd * 1e6) / 1e6, lowerBound };
}

/** Sums the spends from the time `from` on. */
export function reportOf(
  sessions: Session[],
  { by, from, own }: { by?: Grouping; from: number; own: OwnPrices },
): Report {
  const whole = noSum();
  const groups = new Map<string, Sum>();
  const models = new Set<string>();
  for (const session of sessions) {
    for (const spend of session.spends) {
      if (spend.at < from) continue;
      const usd = priceOf(spend, own);
      add(whole, spend, usd);
      if (spend.model !== undefined) models.add(spend.model);
      if (by === undefined) continue;
      const name = NAMES[by](spend, session);
      if (!groups.has(name)) groups.set(name, noSum());
      add(groups.get(name)!, spend, usd);
    }
  }
  const rows = [...groups].map(([name, sum]) => ({ name, ...totalsOf(sum) }))
    .filter(({ total, usd }) => total !== 0 || usd !== 0)
    .sort((a, b) => (by === "day" ? 0 : b.usd - a.usd) || (a.name < b.name ? -1 : 1));
  const guessed = [...models].filter((model) => isGuessed(model, own)).sort();
  return { ...totalsOf(whole), guessed, rows: by && rows };
}
