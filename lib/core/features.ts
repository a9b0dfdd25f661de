import { greaterOrEqual, parse, tryParse } from "@std/semver";

/** An agent that hookkit can guard. */
export type HostName = "claude" | "codex" | "gemini" | "openclaw";

/** Something that only some hosts, or some of their versions, can do. */
export type Feature =
  | "addContext"
  | "contextBeforeTool"
  | "stopBeforeTool"
  | "refuseDispatch"
  | "refusePrompt"
  | "stopAgent"
  | "withholdResult"
  | "replaceResult"
  | "stopContext"
  | "subagentStopContext"
  | "backgroundDispatch"
  | "maskStored"
  | "inProcess";

/** Marks what every version of a host accepts, so that it is safe without knowing the version. */
export const ALWAYS = "0.0.0";

/** The first version of each host that has each feature. A missing entry means never. */
export const FEATURES: Record<HostName, Partial<Record<Feature, string>>> = {
  claude: {
    addContext: ALWAYS,
    contextBeforeTool: ALWAYS,
    stopBeforeTool: "2.1.287",
    refuseDispatch: ALWAYS,
    refusePrompt: ALWAYS,
    stopAgent: ALWAYS,
    replaceResult: "2.1.121",
    stopContext: "2.1.163",
    subagentStopContext: "2.1.163",
    backgroundDispatch: "2.1.287",
    inProcess: "2.1.287",
    maskStored: "2.1.340",
  },
  codex: {
    addContext: ALWAYS,
    contextBeforeTool: ALWAYS,
    refuseDispatch: "0.150.1",
    refusePrompt: ALWAYS,
    withholdResult: ALWAYS,
    stopContext: ALWAYS,
    subagentStopContext: "0.150.1",
  },
  gemini: {
    addContext: ALWAYS,
    stopBeforeTool: ALWAYS,
    refuseDispatch: ALWAYS,
    refusePrompt: ALWAYS,
    stopAgent: ALWAYS,
    stopContext: ALWAYS,
  },
  openclaw: {
    addContext: ALWAYS,
    refuseDispatch: ALWAYS,
    refusePrompt: "2026.9.6",
    stopAgent: "2026.9.6",
    replaceResult: "2026.9.6",
    inProcess: ALWAYS,
  },
};

/**
 * Tells whether this version of a host has a feature; an unknown version has none.
 *
 * @example
 * ```ts
 * import { supports } from "@hookkit/core";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(supports("claude", "stopContext", "2.1.163"), true);
 * assertEquals(supports("claude", "stopContext", "2.1.161"), false);
 * assertEquals(supports("claude", "stopContext", undefined), false);
 * ```
 */
export function supports(host: HostName, feature: Feature, version: string | undefined): boolean {
  const first = FEATURES[host][feature];
  if (first === undefined || version === undefined) return false;
  const running = tryParse(version);
  return running !== undefined && greaterOrEqual(running, parse(first));
}

/** Answers whether the running host may be sent a reply that uses a feature. */
export type Gate = (feature: Feature) => boolean;

/** Makes the gate for one host. `version` is called only when the answer depends on it. */
export function gateFor(host: HostName, version: () => string | undefined): Gate {
  return (feature) => FEATURES[host][feature] === ALWAYS || supports(host, feature, version());
}

/** A host that cannot end an agent can at least give it the reason in place of each result. */
export function canStop(can: Gate): boolean {
  return can("stopAgent") || can("withholdResult");
}
