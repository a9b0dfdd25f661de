import type { Settings } from "../config.ts";
import type { Store } from "../store/store.ts";

export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** When the day or the week that holds `now` began, in local time. A week begins on Monday. */
  startOf(period: "day" | "week", now: number): number;
}

/** All that the engine needs of the world, besides the message and the host's transcripts. */
export interface Services {
  store: Store;
  clock: Clock;
  loadConfig(project: string, runBudget: string | undefined): Settings;
  isAlive(pid: string): boolean;
  /** The processes above one, the nearest first. */
  ancestors(pid: string): string[];
  /** Writes a file that only its owner can read. */
  saveFile(path: string, text: string): void;
}
