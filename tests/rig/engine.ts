// The engine in this process: a store in memory, a clock that a test moves, and no other process.
import { handle } from "../../hooks/engine/handle.ts";
import { readJournal } from "../../hooks/store/journal.ts";
import { readLog } from "../../hooks/store/log.ts";
import { listRuns } from "../../hooks/store/runs.ts";
import type { Store } from "../../hooks/store/store.ts";
import { startOf } from "../../hooks/system.ts";
import { mergeConfig } from "../../lib/config/config.ts";
import { parseConfig } from "../../lib/config/parse_config.ts";
import { addUsage, NO_USAGE, usageJson } from "../../lib/spend/usage.ts";
import { memoryStore } from "./memory_store.ts";

/** `settings` stand for the user's config file. */
export function memoryEngine(settings = {}) {
  const clock = { time: Date.UTC(2026, 0, 5, 12), now: () => clock.time, startOf };
  const store = memoryStore(clock.now);
  const config = mergeConfig(parseConfig(JSON.stringify(settings)).settings, {});
  const dead = new Set<string>();
  const services = {
    store,
    clock,
    loadConfig: () => ({ config, problems: [] }),
    isAlive: (pid: string) => !dead.has(pid),
    ancestors: () => [],
    saveFile() {},
  };
  return {
    services,
    store,
    clock,
    dead,
    /** `through` stands in for the store during this one message. */
    send: (message, through = store) =>
      handle({ env: {}, pid: "1", ...message }, { ...services, store: through }),
    faults: () => readLog(store, "faults", 0).map(({ message }) => message),
    /** All that the journals hold, as the token fields of `hookkit usage --json`. */
    spent: () =>
      usageJson(
        [...listRuns(store)]
          .flatMap(({ id, journalBytes }) => readJournal(store, id, 0, journalBytes).spends)
          .reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE),
      ),
    /** The tokens in the cached totals of a shared budget. */
    shared: (id: string): number =>
      JSON.parse(new TextDecoder().decode(store.read("totals.json"))).budgets[id].totals
        .reduce((sum, { usage }) => sum + usageJson(usage).total, 0),
  };
}

/** A store whose change number `at`, from 0, fails. After a `kill`, so do all later ones. */
export function failing(store: Store, at: number, how: "once" | "kill") {
  let changes = 0;
  const guard = (name: string) => (...args) => {
    const number = changes++;
    if (number < at || (how === "once" && number > at)) return store[name](...args);
    // A process that is killed logs nothing.
    if (args[0] !== "faults.jsonl") throw new Error("The disk failed");
  };
  const guarded = ["write", "append", "rename", "remove"].map((name) => [name, guard(name)]);
  return { ...store, ...Object.fromEntries(guarded), hasFailed: () => changes > at };
}
