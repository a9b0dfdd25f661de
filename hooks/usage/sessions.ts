// Joins transcripts into sessions in which each request counts once, and the host's totals hold.
import { hasOwnPrice, type OwnPrices, priceOf } from "../../lib/prices/price.ts";
import { reconcile } from "../../lib/spend/reconcile.ts";
import type { HostTotal, Spend } from "../../lib/spend/spend.ts";
import { addUsage, costOf } from "../../lib/spend/usage.ts";
import { mergeInto, type Request, type Transcript } from "./read.ts";

export interface Session {
  id: string;
  project?: string;
  /** An estimate or an unfinished request is left here only if no total of the host's covers it. */
  spends: Spend[];
}

/** A session's transcripts, with the main agent's first. */
type Files = Transcript[];

/** Part of a session: from one of the host's totals to the next, or to the end. */
interface Stretch {
  /** When its main agent began, in epoch milliseconds. */
  from: number;
  requests: Request[];
  /** What the host counted in this stretch alone. */
  total?: HostTotal;
}

export function sessionsOf(transcripts: Transcript[], own: OwnPrices): Session[] {
  const counted = new Map<Request["key"], Request>();
  const sessions = sourcesFirst(transcripts).map((files) => ({
    id: files[0].session,
    project: files.find(({ project }) => project)?.project,
    stretches: stretchesOf(files, counted),
  }));
  return sessions.map(({ id, project, stretches }) => (
    { id, project, spends: stretches.flatMap((stretch) => settle(stretch, own)) }
  ));
}

/**
 * A request that forks have copied belongs to their source. A fork of Claude Code's also takes over
 * its source's total and start, which tell the order even of files that were moved.
 */
function sourcesFirst(transcripts: Transcript[]): Files[] {
  const byId = new Map<string, Files>();
  const mainFirst = (a: Transcript, b: Transcript): number => +!!a.subagent - +!!b.subagent;
  for (const file of transcripts.toSorted((a, b) => mainFirst(a, b) || a.createdAt - b.createdAt)) {
    if (!byId.has(file.session)) byId.set(file.session, []);
    byId.get(file.session)!.push(file);
  }
  return [...byId.values()].map((files) => {
    const [{ requests, createdAt }] = files;
    const { since = createdAt, usd = 0 } = requests.find((one) => one.totalAfter)?.totalAfter ?? {};
    return { files, since, usd };
  }).sort((a, b) => a.since - b.since || a.usd - b.usd).map(({ files }) => files);
}

/** Splits those of a session's requests that are not yet in `counted`, and adds them to it. */
function stretchesOf([main, ...others]: Files, counted: Map<Request["key"], Request>): Stretch[] {
  /** Gives the earlier record of a request, if there is one. */
  function count(request: Request): Request | undefined {
    const known = counted.get(request.key);
    if (known) mergeInto(known, request);
    else counted.set(request.key, request);
    return known;
  }

  const stretches: Stretch[] = [{ from: -Infinity, requests: [] }];
  let earlier: HostTotal | undefined;
  let copiedUntil = -Infinity;
  for (const request of main.requests) {
    const stretch = stretches.at(-1)!;
    stretch.from = Math.min(stretch.from, request.at);
    const original = count(request);
    if (original) copiedUntil = request.at;
    else stretch.requests.push(request);

    earlier = original?.totalAfter ?? earlier;
    const total = request.totalAfter;
    if (total === undefined) continue;
    // The host's total goes on through a resume and into a fork. If we have not seen where a
    // fork's began, there is no telling what part of it is the fork's own.
    if (earlier?.since === total.since) stretch.total = growthOf(earlier, total);
    else if (copiedUntil < total.since) stretch.total = total;
    earlier = total;
    stretches.push({ from: Infinity, requests: [] });
  }
  for (const request of others.flatMap(({ requests }) => requests)) {
    if (!count(request)) {
      stretches.findLast(({ from }) => from <= request.at)!.requests.push(request);
    }
  }
  return stretches;
}

function growthOf(from: HostTotal, to: HostTotal): HostTotal {
  return { usage: addUsage(to.usage, from.usage, -1), usd: to.usd - from.usd, since: to.since };
}

/** A stretch's spends, made to add up to the host's total where there is one that covers them. */
function settle({ requests, total }: Stretch, own: OwnPrices): Spend[] {
  if (total === undefined) return requests;
  const covered = requests.filter(({ at }) => at >= total.since);
  const billed = covered.filter(({ kind }) => kind !== "estimate");
  const corrections = reconcile(covered, total, priceOf).filter(({ kind }) => kind !== "estimate");
  const tokens = billed.reduce((sum, { usage }) => sum + costOf(usage), 0);
  if (corrections.length === 0 && tokens !== costOf(total.usage)) return requests;

  // The host's dollars know nothing of the user's own prices.
  const model = billed.findLast(({ model }) => model && hasOwnPrice(model, own))?.model;
  for (const { usage } of billed) if (usage.unfinished) usage.unfinished = 0;
  return [
    ...requests.filter(({ at }) => at < total.since),
    ...billed,
    ...corrections.map((spend) => model ? { ...spend, usd: undefined, model, long: false } : spend),
  ];
}
