// The two ways in which hookkit runs on Claude Code, for scenarios that must hold on both.
import { assertEquals } from "@std/assert";
import type { World } from "../rig/world.ts";

export const ROUTES = ["command hooks", "in process"] as const;
export type Route = typeof ROUTES[number];

/** Each pinned version, on each route that is tested on it. */
export const SETUPS = [
  { version: "2.1.161", route: "command hooks" },
  { version: "2.1.163", route: "command hooks" },
  { version: "2.1.358", route: "command hooks" },
  { version: "2.1.287", route: "in process" },
  { version: "2.1.358", route: "in process" },
] as const;

/** The newest version by both routes, which gets every scenario. */
export const NEWEST_SETUPS = SETUPS.filter(({ version }) => version === "2.1.358");

/** Installs hookkit so that a host that has both routes takes this one. */
export async function install(world: World, route: Route, version = "2.1.358") {
  await world.ok(["install"]);
  // An older host is left to ignore the module by itself.
  if (route === "command hooks" && version >= "2.1.287") {
    Deno.removeSync(`${world.home}/.claude/skills/hookkit`, { recursive: true });
  }
}

/** Checks that the newest session took this route, and that nothing went wrong unseen. */
export function assertRanCleanly(world: World, route: Route) {
  const files = [...Deno.readDirSync(world.state)].map(({ name }) => name);
  assertEquals(files.includes("faults.jsonl") ? world.read(`${world.state}/faults.jsonl`) : "", "");
  const [newest] = JSON.parse(world.read(`${world.state}/recent.json`)).recent;
  assertEquals(newest.inProcess, route === "in process");
}
