import { codex } from "../rig/drivers.ts";
import { playScenarios } from "../rig/scenarios.ts";

playScenarios("Codex, v2 agents", codex("v2"));
playScenarios("Codex, v1 agents", codex("v1"));
playScenarios("Codex 0.150.1", codex("v1", { version: "0.150.1" }));
