import { gemini } from "../rig/drivers.ts";
import { playScenarios } from "../rig/scenarios.ts";

playScenarios("Gemini CLI", gemini);
