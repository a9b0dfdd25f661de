import { parentOf } from "../lib/paths.ts";
import { loadConfig } from "./config.ts";
import type { Services } from "./engine/services.ts";
import { stateFolder } from "./folders.ts";
import { ancestors, isAlive } from "./processes.ts";
import { fileStore } from "./store/file_store.ts";

export function startOf(period: "day" | "week", now: number): number {
  const date = new Date(now);
  const daysBack = period === "week" ? (date.getDay() + 6) % 7 : 0;
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - daysBack).getTime();
}

function saveFile(path: string, text: string): void {
  Deno.mkdirSync(parentOf(path), { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(path, text, { mode: 0o600 });
}

/** The engine's services on this machine. */
export function systemServices(): Services {
  const clock = { now: Date.now, startOf };
  return { store: fileStore(stateFolder()), clock, loadConfig, isAlive, ancestors, saveFile };
}
