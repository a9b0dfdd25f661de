// The host processes that have a run open.

import { releaseClient } from "../../lib/budget/activity.ts";
import { MAIN } from "../../lib/core/event.ts";
import type { Client, Run } from "../store/records.ts";
import type { Transaction } from "./transaction.ts";

/** From now on the client's requests are read from its transcripts. */
export function stopMetering(run: Run, client: Client): void {
  const { metering } = client;
  for (const session of run.sessions) {
    if (metering && client.sessions.includes(session.id)) session.metered.push(metering);
  }
  Object.assign(client, { metering: undefined, gauge: undefined });
}

export function dropClient({ run, now }: Transaction, pid: string): void {
  stopMetering(run, run.clients[pid]);
  run.ledger = releaseClient(run.ledger, pid, now);
  delete run.clients[pid];
}

/** Frees what dead processes held. What a shell held that lived for one call goes to `caller`. */
export function dropDeadClients(transaction: Transaction, caller?: string): void {
  const { run, services } = transaction;
  const isKnown = caller !== undefined && run.clients[caller] !== undefined;
  for (const [pid, client] of Object.entries(run.clients)) {
    if (pid === caller || services.isAlive(pid)) continue;
    if (client.isLasting || isKnown) dropClient(transaction, pid);
    else if (caller !== undefined && run.clients[caller] === undefined) {
      for (const agent of run.ledger.agents) if (agent.client === pid) agent.client = caller;
      run.clients[caller] = client;
      client.isLasting = false;
      delete run.clients[pid];
    }
  }
}

/** The client that is calling, which is added if it is new. */
export function callingClient(transaction: Transaction, pid: string, session: string): Client {
  const { run } = transaction;
  const isLasting = run.clients[pid] !== undefined;
  dropDeadClients(transaction, pid);
  const client = run.clients[pid] ??= { sessions: [], isLasting };
  client.isLasting = isLasting;
  client.sessions = [...client.sessions.filter((id) => id !== session), session];
  // Subagents that were running when the state was converted have no process yet.
  for (const agent of run.ledger.agents) if (agent.id !== MAIN) agent.client ??= pid;
  return client;
}
