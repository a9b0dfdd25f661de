import { realFolder } from "../files.ts";
import { migrate } from "../store/migrate.ts";
import { LINK, type Session, writeRecord } from "../store/records.ts";
import { listRuns } from "../store/runs.ts";
import { bringUpToDate } from "./count.ts";
import type { Services } from "./services.ts";

/** A recovered session goes on under the old one's budgets and sentinels, and repeats no spend. */
export async function carryOver(
  services: Services,
  source: string,
  id: string,
  transcript: string,
): Promise<void> {
  const { store, clock } = services;
  await migrate(store, clock.now());
  const isSource = (one: Session): boolean =>
    !!one.transcript && realFolder(one.transcript) === source;
  const found = [...listRuns(store)].find(({ sessions }) => sessions.some(isSource));
  if (found === undefined) return;
  await bringUpToDate(services, found.id, true, ({ run }) => {
    const old = run.sessions.find(isSource)!;
    run.sessions.push({ ...old, id, transcript, countsAs: old.countsAs ?? old.id, cursors: [] });
  });
  writeRecord(store, LINK, id, { run: found.id });
}
