import {
  bindingBudgets,
  type Budget,
  type BudgetSettings,
  countingBudgets,
  covers,
  isLive,
} from "../../lib/budget/budget.ts";
import { isActive } from "../../lib/budget/activity.ts";
import {
  type Share,
  shareOf,
  type Standing,
  standingOf,
  tightest,
} from "../../lib/budget/standing.ts";
import { costOf, type Usage } from "../../lib/budget/usage.ts";
import { MAIN } from "../../lib/event.ts";
import { pathWithin } from "../../lib/paths.ts";
import { loadConfig } from "../config.ts";
import { realFolder } from "../files.ts";
import { variable } from "../folders.ts";
import { bringUpToDate, openAccount } from "../state/accounts.ts";
import { placeOf, type Session, type StoredBudget } from "../state/records.ts";
import { listSessions } from "../state/sessions.ts";

export interface AgentRow {
  id: string;
  session: string;
  type?: string;
  model?: string;
  running: boolean;
  total: number;
  usage: Usage;
}

/** A budget as it stands now, with every transcript under it read to its end. */
export interface Report extends Standing {
  live: boolean;
  agents: AgentRow[];
  /** By account. */
  shares: Record<string, Share>;
  /** What the latest request of a lead cost, if one has been made. */
  requestCost?: number;
}

function settingsOf(session: Session | undefined, folder = ""): BudgetSettings {
  const runBudget = session?.seen ? session.runBudget ?? "" : variable("HOOKKIT_BUDGET");
  return loadConfig(session?.project || folder, runBudget).config.budget;
}

export function reportOn(
  budget: Budget | StoredBudget,
  sessions: Session[],
): Report {
  const now = Date.now();
  const { scope } = budget;
  const live = isLive(budget, now);
  const members = "members" in budget ? budget.members : {};
  const accounts = "ledger" in scope ? [scope.ledger] : Object.keys(members);
  const shares: Report["shares"] = {};
  const agents: AgentRow[] = [];
  let requestCost: number | undefined;
  let owner: Session | undefined;

  for (const id of accounts) {
    owner = sessions.find(({ account }) => account === id);
    const account = openAccount(id, owner);
    if (live && owner?.seen) bringUpToDate(account, owner);
    shares[id] = (live ? undefined : members[id]) ?? shareOf(account.ledger, budget.id, now);
    for (const agent of account.ledger.agents) {
      const usage = agent.spent[budget.id];
      if (agent.id === MAIN) requestCost = agent.last || requestCost;
      if (usage === undefined) continue;
      const running = live && isActive(agent, now);
      const { type, model } = agent;
      agents.push({ id: agent.id, session: id, type, model, running, total: costOf(usage), usage });
    }
  }
  const settings = "folder" in scope
    ? settingsOf(undefined, scope.folder)
    : settingsOf(owner, realFolder("."));
  // What hooks have decided stands; a projection made here would come and go.
  const latest = sessions.find(({ account }) => Object.hasOwn(shares, account))?.account;
  const decided = Object.entries(shares).map(([id, share]) => {
    const isCurrent = id === latest || share.reserve > 0;
    return { ...share, reserve: 0, woundDownAt: isCurrent ? share.woundDownAt : undefined };
  });
  return { ...standingOf(budget, decided, settings), live, agents, shares, requestCost };
}

function bindingOn(session: Session, stored: StoredBudget[]): Budget[] {
  const here = realFolder(".");
  const place = session.seen ? placeOf(session) : { ledger: session.account, folders: [here] };
  return bindingBudgets(countingBudgets(stored, place, settingsOf(session, here), Date.now()));
}

/** What a command is about: the live budgets of a session or this folder, else the last ended. */
export function budgetsInView(
  session: Session | undefined,
  stored: StoredBudget[],
  sessions: Session[],
): Budget[] {
  const endedAmong = (budgets: StoredBudget[]): Budget[] =>
    budgets.filter((budget) => !isLive(budget, Date.now()))
      .sort((a, b) => b.endsAt! - a.endsAt!).slice(0, 1);
  if (session) {
    const binding = bindingOn(session, stored);
    return binding.length > 0
      ? binding
      : endedAmong(stored.filter((b) => covers(b, placeOf(session))));
  }
  const here = realFolder(".");
  const ofFolder = stored.filter((budget) => covers(budget, { ledger: "", folders: [here] }));
  const live = ofFolder.filter((budget) => isLive(budget, Date.now()));
  if (live.length > 0) return live;

  const latest = sessions.find(({ project }) =>
    project !== "" && (pathWithin(project, here) ?? pathWithin(here, project)) !== undefined
  );
  const ofLatest = latest ? budgetsInView(latest, stored, sessions) : [];
  const ended = endedAmong(ofFolder);
  const isStale = ofLatest.every((budget) =>
    (budget.endsAt ?? Infinity) <= (ended[0]?.endsAt ?? 0)
  );
  return isStale ? ended : ofLatest;
}

/** The report on the one that decides among the budgets in view. */
export function currentReport(
  session: Session | undefined,
  stored: StoredBudget[],
): Report | undefined {
  const sessions = listSessions();
  return tightest(budgetsInView(session, stored, sessions).map((one) => reportOn(one, sessions)));
}
