import { claude } from "../rig/drivers.ts";
import { playScenarios } from "../rig/scenarios.ts";
import { install, ROUTES } from "./routes.ts";

for (const route of ROUTES) {
  playScenarios(`Claude Code, ${route}`, { ...claude, install: (world) => install(world, route) });
}
