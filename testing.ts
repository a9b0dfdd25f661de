/**
 * Plays events through a hook of your own in memory, as any host and version.
 *
 * @module
 */

export { type Seen, testHook, type TestOptions, type TestSession } from "./lib/own/testing.ts";
